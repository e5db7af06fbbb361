package io.governor.core.route;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.governor.core.http.Parameters;
import io.governor.core.http.Request;
import io.governor.core.http.RequestPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A route's {@code match}: optional methods, a path pattern, and optional query values; and its
 * hosts.
 */
public final class Match {
  /** Stands for {@code {name}} among the segments. No literal segment is empty. */
  static final String ANY_SEGMENT = "";

  /** A container takes any path with this ending for its form login. */
  private static final String FORM_LOGIN = "/j_security_check";

  private static final int LONGEST = 2048;
  private static final Pattern FORM = Pattern.compile("([A-Za-z\\h,|-]*+)([/*~].*+)");
  private static final Pattern VARIABLE = Pattern.compile("\\{[\\w-]*+}");
  private static final Pattern SUFFIX = Pattern.compile("\\*\\.[^*{}]++");
  private static final Set<String> METHODS =
      Set.of(
          "GET HEAD POST PUT PATCH DELETE OPTIONS TRACE CONNECT QUERY PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT SEARCH PURGE"
              .split(" "));

  /** A query parameter that must be present, with this value if there is one. */
  record Condition(String name, @Nullable String value) {}

  private final String text;
  private final Set<String> methods;
  private final Hosts hosts;
  private final List<String> segments = new ArrayList<>();
  private final List<Condition> query = new ArrayList<>();
  private boolean coversBelow;
  private @Nullable String suffix;
  private @Nullable BoundedRegex regex;

  private Match(String methodList, String target, Hosts hosts) {
    this.hosts = hosts;
    List<String> named =
        Stream.of(methodList.toUpperCase(Locale.ROOT).split("[\\h,|]+"))
            .filter(method -> !method.isEmpty())
            .toList();
    methods = named.stream().map(Match::knownMethod).collect(toUnmodifiableSet());
    text =
        (named.isEmpty() ? target : String.join(",", named) + " " + target)
            + (namesHosts() ? " on " + String.join(",", hosts.names()) : "");
    if (target.startsWith("~")) {
      coversBelow = true;
      regex = BoundedRegex.compile(text, target.substring(1).strip());
      return;
    }
    String[] parts = target.split("\\?", 2);
    readPath(parts[0]);
    if (parts.length == 2) {
      readQuery(parts[1]);
    }
  }

  /**
   * Reads a match such as {@code GET /items/{id}?view=full}.
   *
   * @throws IllegalArgumentException with the reason, if the text is no match
   */
  public static Match parse(String text) {
    return parse(text, Hosts.ANY);
  }

  /** The same, for requests to these hosts alone. */
  public static Match parse(String text, Hosts hosts) {
    if (text.length() > LONGEST) {
      throw new IllegalArgumentException("is longer than " + LONGEST + " characters");
    }
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not like \"POST /order\", \"/api/*\", \"*.pdf\" or \"~ REGEX\"");
    }
    return new Match(parts.group(1), parts.group(2), hosts);
  }

  public boolean namesHosts() {
    return !hosts.names().isEmpty();
  }

  /** The one path that this matches, or null if it matches several. */
  public @Nullable String literalPath() {
    return coversBelow || segments.contains(ANY_SEGMENT) ? null : "/" + String.join("/", segments);
  }

  /** Whether every request that the other matches is known to match this. */
  boolean covers(Match other) {
    if (!hosts.cover(other.hosts)) {
      return false;
    }
    if (regex != null) {
      return coversMethods(other) && regex.covers(other.regex, other.literalPath());
    }
    return coversMethods(other)
        && coversSegments(other)
        && (suffix == null || other.endsIn(suffix, segments.size()))
        && query.stream().allMatch(other::asksFor);
  }

  /** Whether some path under that context path can match. */
  public boolean reaches(String contextPath) {
    List<String> context = Stream.of(contextPath.split("/")).filter(s -> !s.isEmpty()).toList();
    return (coversBelow || segments.size() >= context.size())
        && IntStream.range(0, Math.min(segments.size(), context.size()))
            .allMatch(
                i -> segments.get(i).equals(ANY_SEGMENT) || segments.get(i).equals(context.get(i)));
  }

  @Override
  public String toString() {
    return text;
  }

  List<String> segments() {
    return segments;
  }

  boolean coversBelow() {
    return coversBelow;
  }

  /** What a suffix pattern ends in, with the dot or the slash before it. */
  @Nullable String suffix() {
    return suffix;
  }

  List<Condition> query() {
    return query;
  }

  /** Checks what the table does not index. The path has no closing slash. */
  boolean accepts(Request request, String path) {
    return acceptsMethod(request.method())
        && hosts.accept(request)
        && (regex == null
            || regex.isFoundIn(path)
            || (!path.equals(request.path()) && regex.isFoundIn(request.path())));
  }

  /** Frameworks serve HEAD with the code for GET, so it costs the same. */
  public boolean acceptsMethod(String method) {
    return methods.isEmpty()
        || methods.contains(method)
        || (method.equals("HEAD") && methods.contains("GET"));
  }

  private boolean coversMethods(Match other) {
    return methods.isEmpty()
        || (!other.methods.isEmpty() && other.methods.stream().allMatch(this::acceptsMethod));
  }

  private boolean coversSegments(Match other) {
    int deeper = other.segments.size() - segments.size();
    return (coversBelow ? deeper >= 0 : deeper == 0 && !other.coversBelow)
        && IntStream.range(0, segments.size())
            .allMatch(
                i ->
                    segments.get(i).equals(ANY_SEGMENT)
                        || segments.get(i).equals(other.segments.get(i)));
  }

  /** Whether every path that this matches has the ending, in a segment after the first so many. */
  private boolean endsIn(String ending, int depth) {
    if (coversBelow) {
      return suffix != null && suffix.endsWith(ending);
    }
    return segments.size() > depth && segments.get(segments.size() - 1).endsWith(ending);
  }

  private boolean asksFor(Condition wanted) {
    return query.stream()
        .anyMatch(
            own ->
                own.equals(wanted) || (wanted.value() == null && own.name().equals(wanted.name())));
  }

  private void readPath(String path) {
    if (path.contains(";") || path.chars().anyMatch(Character::isWhitespace)) {
      throw new IllegalArgumentException(
          "\""
              + path
              + "\" is not one path: give each path its own route, and write a space as %20");
    }
    if (path.contains("/:") || path.contains("/<")) {
      throw new IllegalArgumentException("\"" + path + "\": any one segment is written {name}");
    }
    for (String segment : RequestPaths.canonical(path).split("/", -1)) {
      if (segment.isEmpty()) {
        continue;
      }
      if (coversBelow) {
        throw new IllegalArgumentException("* can only close a path; {name} matches one segment");
      } else if (segment.equals("*") || segment.equals("**")) {
        coversBelow = true;
      } else if (SUFFIX.matcher(segment).matches()) {
        coversBelow = true;
        suffix = segment.substring(1);
      } else if (VARIABLE.matcher(segment).matches()) {
        segments.add(ANY_SEGMENT);
      } else if (segment.chars().anyMatch(c -> c == '*' || c == '{' || c == '}')) {
        throw new IllegalArgumentException(
            "\""
                + segment
                + "\": * and {name} stand for whole segments; for more, use \"~ REGEX\"");
      } else {
        segments.add(segment);
      }
    }
    if (!coversBelow && ("/" + String.join("/", segments)).endsWith(FORM_LOGIN)) {
      segments.remove(segments.size() - 1);
      coversBelow = true;
      suffix = FORM_LOGIN;
    }
  }

  private void readQuery(String conditions) {
    for (String condition : conditions.split("&", -1)) {
      String[] pair = condition.split("=", 2);
      if (pair[0].isEmpty()) {
        throw new IllegalArgumentException("a query is like ?kind=export&draft");
      }
      String value = pair.length == 2 ? Parameters.decode(pair[1]) : null;
      query.add(new Condition(Parameters.decode(pair[0]), value));
    }
  }

  private static String knownMethod(String method) {
    if (!METHODS.contains(method)) {
      throw new IllegalArgumentException(
          "\"" + method + "\" is not an HTTP method; a path starts with /");
    }
    return method;
  }
}
