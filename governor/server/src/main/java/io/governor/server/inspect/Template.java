package io.governor.server.inspect;

import io.governor.server.inspect.Field.Kind;
import java.text.ParsePosition;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A format as fields with fixed text between them. A line is read once from left to right, and no
 * choice is ever undone, so a strange one costs no more than a plain one.
 */
final class Template {
  private static final Pattern WORD = Pattern.compile("[^\\s\"]*+");
  private static final Pattern PATH = Pattern.compile("[^?\\s\"]*+");
  private static final Pattern HOST = Pattern.compile("[^/\\s\"]*+");
  private static final Pattern NOTHING = Pattern.compile("");
  private static final Pattern REQUEST = Pattern.compile("\\S++(?: \\S++ HTTP/\\S++)?+");
  private static final Pattern TIME =
      Pattern.compile("\\[[^]]*+]|\\S++(?: [+-]\\d{4}(?!\\S)| \\d\\d:\\d\\d:\\S++)?+");

  /** An IPv6 address has colons too, and AWS puts no brackets around it. */
  private static final Pattern BEFORE_PORT = Pattern.compile("[\\p{XDigit}:.\\[\\]]{1,47}(?=:)|-");

  /** Unquoted, a proxy's list is {@code a, b}, and nginx's list of upstreams also {@code a : b}. */
  private static final Pattern LIST = Pattern.compile("\\S*+(?:(?:(?<=,) | : )\\S++)*+");

  /**
   * A field, and the text after it.
   *
   * @param shape what the value looks like, where that text does not show where it ends
   */
  private record Part(Field field, String after, @Nullable Pattern shape) {}

  private final String start;
  private final List<Part> parts = new ArrayList<>();

  /** Finds the placeholders in a format, and asks what each one means. */
  Template(String format, Pattern placeholder, Function<MatchResult, Field> meaning) {
    List<MatchResult> found = placeholder.matcher(format).results().toList();
    start = format.substring(0, found.isEmpty() ? format.length() : found.get(0).start());
    for (int i = 0; i < found.size(); i++) {
      boolean last = i == found.size() - 1;
      Field field = meaning.apply(found.get(i));
      String after =
          format.substring(found.get(i).end(), last ? format.length() : found.get(i + 1).start());
      parts.add(new Part(field, after, shape(field, after, last)));
    }
  }

  List<Field> fields() {
    return parts.stream().map(Part::field).toList();
  }

  /** Puts the text's fields into the entry. Returns where it stops fitting, or null if it fits. */
  @Nullable String read(String text, Entry entry, boolean escaped) {
    if (!text.startsWith(start)) {
      return "its start";
    }
    int at = start.length();
    for (Part part : parts) {
      int end = endOf(part, text, at);
      // An empty last field takes the space before it along when the line is stripped.
      boolean stripped = end == text.length() && part.after().isBlank();
      if (end < 0 || !(stripped || text.startsWith(part.after(), end))) {
        return part.field().name();
      }
      String value = text.substring(at, end);
      entry.put(part.field(), escaped ? Escapes.undo(value) : value);
      at = Math.min(text.length(), end + part.after().length());
    }
    return at == text.length() ? null : "its end";
  }

  private static int endOf(Part part, String text, int from) {
    DateTimeFormatter time = part.field().timeFormat();
    if (time != null) {
      var position = new ParsePosition(from);
      return time.parseUnresolved(text, position) == null ? -1 : position.getIndex();
    }
    if (part.shape() != null) {
      Matcher value = part.shape().matcher(text).region(from, text.length());
      return value.lookingAt() ? value.end() : -1;
    }
    return part.after().isEmpty() ? text.length() : Escapes.indexOf(part.after(), text, from);
  }

  private static @Nullable Pattern shape(Field field, String after, boolean last) {
    if (field.kind() == Kind.PEER && after.startsWith(":")) {
      return BEFORE_PORT;
    }
    if (after.isEmpty()) {
      return last ? null : shapeBeforeField(field);
    }
    if (!after.equals(" ") && !after.equals(" - ")) {
      return null;
    }
    return switch (field.kind()) {
      case TIME, EXACT_TIME -> TIME;
      case REQUEST -> REQUEST;
      case USER -> null;
      default -> LIST;
    };
  }

  private static Pattern shapeBeforeField(Field field) {
    return switch (field.kind()) {
      case PATH -> PATH;
      case HOST, SERVER_NAME -> HOST;
      case QUERY, TARGET -> WORD;
      // Whatever it holds is left to the next field, as the ? of $is_args is to $args.
      case OTHER -> NOTHING;
      default ->
          throw new IllegalArgumentException("nothing shows where " + field.name() + " ends");
    };
  }
}
