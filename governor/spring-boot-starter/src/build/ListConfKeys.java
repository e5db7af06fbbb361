import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes the starter's list of keys, and its metadata for completion, from the conf's reference,
 * which a test keeps in step with the code. Arguments: the reference, and the folder of classes.
 */
public final class ListConfKeys {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| `([\\w.\\[\\]-]+)`[^|]*\\|([^|]*)\\|(.*)\\|$");

  /** Boot's own properties stand for these. */
  private static final String LAUNCHERS_OWN =
      "(apps|server\\.(port|address|tls|drain-timeout|access-log|users|connector|base))\\b.*";

  private record Key(String name, String byDefault, String meaning) {
    /** Metadata cannot tell of keys within a map or a list, so the whole is one property. */
    String property() {
      return name.replaceFirst("(\\.[A-Z]+\\b|\\[]).*", "");
    }
  }

  public static void main(String[] arguments) throws IOException {
    List<Key> keys =
        ROW.matcher(Files.readString(Path.of(arguments[0])))
            .results()
            .map(row -> new Key(row.group(1), plain(row.group(2)), plain(row.group(3))))
            .toList();
    Path classes = Path.of(arguments[1]);
    write(
        classes.resolve("io/governor/spring/conf-keys.txt"),
        keys.stream().map(key -> key.name().replace("[]", "")).collect(joining("\n")));

    var entries = new ArrayList<String>();
    entries.add(entry("enabled", "java.lang.Boolean", "Whether Governor runs. Default: true."));
    entries.add(
        entry(
            "conf",
            "java.lang.String",
            "Governor's conf: a file, or classpath:NAME. Default: governor.conf in the working directory, and else on the class path."));
    keys.stream()
        .filter(key -> !key.name().matches(LAUNCHERS_OWN))
        .collect(groupingBy(Key::property, LinkedHashMap::new, toList()))
        .forEach((property, within) -> entries.add(entry(property, within)));
    write(
        classes.resolve("META-INF/spring-configuration-metadata.json"),
        entries.stream().collect(joining(",\n", "{\"properties\": [\n", "\n]}\n")));
  }

  private static String entry(String property, List<Key> within) {
    Key first = within.get(0);
    if (first.name().equals(property)) {
      return entry(
          property, "java.lang.Object", first.meaning() + ". Default: " + first.byDefault() + ".");
    }
    String type =
        first.name().startsWith(property + "[]")
            ? "java.util.List<java.util.Map<java.lang.String,java.lang.Object>>"
            : "java.util.Map<java.lang.String,java.lang.Object>";
    return entry(
        property, type, within.stream().map(Key::name).collect(joining(", ", "Keys: ", ".")));
  }

  private static String entry(String property, String type, String description) {
    return "  {\"name\": \"governor.%s\", \"type\": \"%s\", \"description\": \"%s\"}"
        .formatted(property, type, description.replace("\\", "\\\\").replace("\"", "\\\""));
  }

  /** Without Markdown's links and backticks. */
  private static String plain(String cell) {
    return cell.replaceAll("\\[([^]]*)]\\([^)]*\\)", "$1").replace("`", "").strip();
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
