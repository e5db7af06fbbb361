package io.governor.core.conf;

import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

  private ListFile() {}

  /** The values, each with its line. An error does not quote the line, which may hold a secret. */
  static List<ConfigValue> read(String text, String file, String key) {
    ConfigOrigin origin = ConfigOriginFactory.newSimple(file);
    var values = new ArrayList<ConfigValue>();
    Iterator<String> lines = text.lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      Matcher line = LINE.matcher(lines.next());
      if (!line.matches()) {
        throw new ConfException(
            new Origin(file, number),
            key
                + ": expected one value a line; put a note after #, and a value with , or ; in quotes");
      }
      String value = line.group(1) != null ? line.group(1) : line.group(2);
      if (value != null && !value.isBlank()) {
        values.add(ConfigValueFactory.fromAnyRef(value).withOrigin(origin.withLineNumber(number)));
      }
    }
    return values;
  }
}
