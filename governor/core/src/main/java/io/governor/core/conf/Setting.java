package io.governor.core.conf;

import static java.util.Comparator.comparingInt;

import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One value of a conf, with its key and its place. Each reader either returns the value as the type
 * asked for, or throws a {@link ConfException} that names the file, the line and the key.
 */
public final class Setting {
  /** Names end up in URLs, headers, meters and Redis keys, so they are kept plain. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

  private static final int LONGEST_NUMBER = 40;

  private final Sources sources;
  private final Outline outline;
  private final String key;
  private final ConfigValue value;

  Setting(Sources sources, Outline outline, String key, ConfigValue value) {
    this.outline = outline;
    this.sources = sources;
    this.key = key;
    this.value = value;
  }

  /** The full key, such as {@code routes[2].cache.ttl}. */
  public String key() {
    return key;
  }

  public Origin origin() {
    Origin origin = sources.origin(value.origin());
    return origin.isWritten() ? origin : outline.lastAssignmentOf(key, origin);
  }

  /** The error to throw when this setting is wrong. */
  public ConfException mistake(String problem) {
    return new ConfException(origin(), key.isEmpty() ? problem : key + ": " + problem);
  }

  /** Whether both settings hold the same value, wherever and however each was written. */
  public boolean sameAs(Setting other) {
    return value.equals(other.value);
  }

  /** Whether this is the given word, in any letter case. */
  public boolean is(String word) {
    return value.unwrapped() instanceof String text && text.strip().equalsIgnoreCase(word);
  }

  public String text() {
    if (value instanceof ConfigObject || value instanceof ConfigList || value.unwrapped() == null) {
      throw mistake("expected one value, found " + shape());
    }
    // For a number, only the library knows how it was written: 007 is not 7.
    return value.unwrapped() instanceof String text ? text : value.atKey("v").getString("v");
  }

  /** The text as a parser reads it. The parser rejects it with an IllegalArgumentException. */
  public <T> T parse(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
  }

  /** A whole number between two bounds, both included. */
  public long number(long least, long most) {
    String text = text().strip();
    try {
      long number = new BigDecimal(Words.printable(text, LONGEST_NUMBER)).longValueExact();
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException | ArithmeticException notWhole) {
      // Reported below, like a number out of range.
    }
    throw mistake("expected a whole number from %d to %d, found %s".formatted(least, most, text));
  }

  /** A whole number between two bounds, both included. */
  public int count(int least, int most) {
    return (int) number(least, most);
  }

  public boolean flag() {
    return switch (text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw mistake("expected true or false, found " + text());
    };
  }

  public Duration duration() {
    return parse(Units::duration);
  }

  public Rate rate() {
    return parse(Rate::parse);
  }

  /** The constant that this names: {@code dry-run} is {@code DRY_RUN}. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    String word = text().strip().replace('_', '-');
    List<E> constants = List.of(type.getEnumConstants());
    return constants.stream()
        .filter(constant -> Words.of(constant).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(() -> unknown("value", text(), constants.stream().map(Words::of).toList()));
  }

  /** The thing that this names among those of its kind, such as a route's limit. */
  public <T> T reference(String kind, Map<String, T> known) {
    T found = known.get(text().strip());
    if (found == null) {
      throw unknown(kind, text(), known.keySet());
    }
    return found;
  }

  /** A path, which starts at the conf's folder unless it is absolute. */
  public Path path() {
    return parse(sources::resolve);
  }

  /** The conf's folder, where relative paths start. */
  public Path folder() {
    return sources.resolve(".");
  }

  /** The file or folder that this names, to be read. */
  public NamedFile file() {
    return new NamedFile(this, sources);
  }

  /** Counts what this value will take in memory, and rejects the conf once that is too much. */
  public void reserveHeap(long bytes) {
    if (!sources.reserve(bytes)) {
      throw mistake(sources.tooLargeForHeap());
    }
  }

  /** The entries of a list. A lone value is a list of one, and a list added with += is merged. */
  public List<Setting> list() {
    return once("add to it with +=").leaves().toList();
  }

  /** This setting, unless it hides an earlier value of its key. The advice ends that error. */
  public Setting once(String advice) {
    outline.checkIsSetOnce(key, advice);
    return this;
  }

  /** This setting as a block that may hold the given keys and no other. */
  public Block block(String... keys) {
    Map<String, Setting> entries = entries();
    List<String> known = Arrays.asList(keys);
    entries.forEach(
        (name, entry) -> {
          if (!known.contains(name)) {
            throw entry.unknown("key", name, known);
          }
        });
    sources.declare(key, known);
    return new Block(this, known, entries);
  }

  /** The entries of a block whose keys are names that the user chose, in the order written. */
  public Map<String, Setting> named() {
    Map<String, Setting> entries = entries();
    entries.forEach(
        (name, entry) -> {
          if (!NAME.matcher(name).matches()) {
            throw entry.mistake("a name has up to 64 letters, digits, - and _");
          }
        });
    return entries;
  }

  /** Every value below this block by its dotted key, for passing on to another library. */
  public Map<String, Setting> flattened() {
    var flat = new LinkedHashMap<String, Setting>();
    entries()
        .forEach(
            (name, entry) -> {
              if (entry.value instanceof ConfigObject) {
                entry.flattened().forEach((inner, leaf) -> flat.put(name + "." + inner, leaf));
              } else {
                flat.put(name, entry);
              }
            });
    return flat;
  }

  /** The error for a word that is none of the known ones, with the nearest of them as a hint. */
  public ConfException unknown(String kind, String word, Collection<String> known) {
    return mistake("unknown %s \"%s\"; %s".formatted(kind, word, Words.hint(word, known)));
  }

  /** An empty block below this one, to read the defaults from. */
  public Setting emptyChild(String name) {
    return child(name, ConfigValueFactory.fromMap(Map.of()));
  }

  public boolean isBlock() {
    return value instanceof ConfigObject;
  }

  /** The parts of the text between separators, each with this key and place. None is empty. */
  public Stream<Setting> split(Pattern separator) {
    return separator
        .splitAsStream(text())
        .filter(part -> !part.isEmpty())
        .map(part -> with(ConfigValueFactory.fromAnyRef(part).withOrigin(value.origin())));
  }

  /** Another value under this key. */
  Setting with(ConfigValue other) {
    return new Setting(sources, outline, key, other);
  }

  Setting overriddenBy(ConfigValue other) {
    return with(other.withFallback(value));
  }

  boolean isList() {
    return value instanceof ConfigList;
  }

  private Setting child(String name, ConfigValue child) {
    return new Setting(sources, outline, key.isEmpty() ? name : key + "." + name, child);
  }

  private Stream<Setting> leaves() {
    if (!(value instanceof ConfigList list)) {
      return Stream.of(this);
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> new Setting(sources, outline, key + "[" + i + "]", list.get(i)))
        .flatMap(Setting::leaves);
  }

  private Map<String, Setting> entries() {
    if (!(value instanceof ConfigObject object)) {
      throw mistake("expected a block in braces, found " + shape());
    }
    var entries = new LinkedHashMap<String, Setting>();
    object.entrySet().stream()
        .map(entry -> Map.entry(entry.getKey(), child(entry.getKey(), entry.getValue())))
        .sorted(
            Map.Entry.comparingByValue(
                comparingInt((Setting child) -> outline.positionOf(child.key))
                    .thenComparingInt(child -> child.value.origin().lineNumber())
                    .thenComparing(Setting::key)))
        .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    return entries;
  }

  /** Names the type and not the value, which could be a secret. */
  private String shape() {
    return switch (value.valueType()) {
      case OBJECT -> "a block";
      case LIST -> "a list";
      case NULL -> "null";
      case NUMBER, BOOLEAN, STRING -> "one value";
    };
  }
}
