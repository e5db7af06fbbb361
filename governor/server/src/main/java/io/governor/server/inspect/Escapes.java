package io.governor.server.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The backslashes with which nginx, Apache and Tomcat keep a value inside its field. */
final class Escapes {
  private static final Pattern ESCAPE =
      Pattern.compile("((?:\\\\x\\p{XDigit}{2})++)|\\\\u(\\p{XDigit}{4})|\\\\([\"\\\\])");

  private Escapes() {}

  /** Where the mark next stands without a backslash before it, or -1. */
  static int indexOf(String mark, String line, int from) {
    for (int at = line.indexOf(mark, from); at >= 0; at = line.indexOf(mark, at + 1)) {
      int before = at;
      while (before > from && line.charAt(before - 1) == '\\') {
        before--;
      }
      if ((at - before) % 2 == 0) {
        return at;
      }
    }
    return -1;
  }

  static String undo(String value) {
    if (value.indexOf('\\') < 0) {
      return value;
    }
    return ESCAPE.matcher(value).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
  }

  private static String meaning(MatchResult escape) {
    String bytes = escape.group(1);
    String unit = escape.group(2);
    if (bytes != null) {
      return new String(HexFormat.of().withPrefix("\\x").parseHex(bytes), UTF_8);
    }
    return unit != null ? Character.toString(HexFormat.fromHexDigits(unit)) : escape.group(3);
  }
}
