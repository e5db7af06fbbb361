package io.governor.core.conf;

import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file with one value a line, as typed by hand or saved from one column of a spreadsheet. */
final class ListFile {
  private static final String SPACE = "\\s\\p{Z}\\p{Cf}";

  /** A value, perhaps in quotes; then perhaps empty cells; then perhaps a comment. */
  private static final Pattern LINE =
      Pattern.compile(
          ("[%s]*+(?:\"([^\"]*+)\"|([^%<s,;\"#][^%<s,;\"]*+(?: ++[^%<s,;\"#][^%<s,;\"]*+)*+))?+"
                  + "[%<s,;]*+(?:#.*+)?+")
              .formatted(SPACE),
          Pattern.DOTALL);

  /**
   * A note after a semicolon. Text that looks like a second address is not taken for a note, so
   * that it causes an error and is not silently dropped.
   */
  private static final Pattern SEMICOLON_NOTE =
      Pattern.compile(
          "^[%s]*+;.*+|;(?!\\s*+\\p{XDigit}*+[.:][\\p{XDigit}.:/]++\\s*+(?:;|$)).*+"
              .formatted(SPACE),
          Pattern.DOTALL);

  private static final int LONGEST_LINE = 1 << 16;

  private final String file;
  private final String key;
  private final boolean ofAddresses;
  private final ConfigOrigin origin;
  private int number;

  ListFile(String file, String key, boolean ofAddresses) {
    this.ofAddresses = ofAddresses;
    this.file = file;
    this.key = key;
    origin = ConfigOriginFactory.newSimple(file);
  }

  /** Hands out the values, each with its line. */
  void read(Reader source, Consumer<ConfigValue> action) throws IOException {
    var text = new LineNumberReader(source); // It gives every kind of line end as \n.
    var line = new StringBuilder();
    for (int next = 0; next >= 0; line.setLength(0)) {
      number++;
      while ((next = text.read()) >= 0 && next != '\n') {
        if (next == 0) {
          throw new CharacterCodingException(); // As in UTF-16.
        }
        if (line.append((char) next).length() > LONGEST_LINE) {
          throw mistake("a line has at most " + LONGEST_LINE + " characters");
        }
      }
      String value = valueIn(line);
      if (value != null && !value.isBlank()) {
        action.accept(
            ConfigValueFactory.fromAnyRef(value).withOrigin(origin.withLineNumber(number)));
      }
    }
  }

  private @Nullable String valueIn(CharSequence text) {
    Matcher line = LINE.matcher(ofAddresses ? SEMICOLON_NOTE.matcher(text).replaceFirst("") : text);
    if (!line.matches()) {
      throw mistake(
          "expected one value a line; put a note after #, and a value with , or ; in quotes");
    }
    return line.group(1) != null ? line.group(1) : line.group(2);
  }

  /** It does not quote the line, which may hold a secret. */
  private ConfException mistake(String problem) {
    return new ConfException(new Origin(file, number), key + ": " + problem);
  }
}
