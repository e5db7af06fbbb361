package io.governor.core.conf;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Steps through the words, quoted strings and punctuation of a HOCON text, and passes over its
 * comments. The library has a tokenizer too, but does not make it public.
 */
final class Tokens {
  /** What HOCON takes for white space. */
  private static final String SPACE = "\\s\\p{Z}\\x1c-\\x1f\\x{feff}";

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?:#|//)[^\n]*+|\"\"\"(?s:.*?)\"{3,}+|\"(?:[^\"\\\\\n]++|\\\\.)*+\"?|\\$\\{[^}\n]*+}"
              + "|\\+=|[{}\\[\\],:=\n]|(?:[^"
              + SPACE
              + "\"{}\\[\\],:=#$+/]++|/(?!/))++");

  private final Matcher matcher;
  private String token = "";
  private int line = 1;
  private int lineStart;

  Tokens(String text) {
    matcher = TOKEN.matcher(text);
  }

  /** How many the text has, with its comments. */
  static long countIn(String text) {
    return TOKEN.matcher(text).results().count();
  }

  /** Moves to the next token, and tells whether there is one. */
  boolean next() {
    for (int at = token.indexOf('\n'); at >= 0; at = token.indexOf('\n', at + 1)) {
      line++;
      lineStart = matcher.start() + at + 1;
    }
    while (matcher.find()) {
      token = matcher.group();
      if (!token.startsWith("#") && !token.startsWith("//")) {
        return true;
      }
    }
    token = "";
    return false;
  }

  String token() {
    return token;
  }

  /** The line on which the token starts, from 1. */
  int line() {
    return line;
  }

  /** How many characters stand before the token on its line. */
  int column() {
    return matcher.start() - lineStart;
  }
}
