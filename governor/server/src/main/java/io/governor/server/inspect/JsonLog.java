package io.governor.server.inspect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.governor.server.inspect.Field.Kind;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a log with one JSON object on each line, whose keys may come in any order. */
final class JsonLog implements LogParser {
  /**
   * A hand-written format may end in a comma, and nginx's default escapes are not those of JSON.
   */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  private static final Pattern HEADER =
      Pattern.compile("(?i)/(?:requestHeaders|request/headers|headers)/([^/]+)");

  /** Null if the keys are known by their usual names. */
  private final @Nullable Map<String, Template> templates;

  private final Entry entry = new Entry();

  /** Knows keys by their usual names. */
  JsonLog() {
    templates = null;
  }

  /** Reads each key by its template. */
  JsonLog(Map<String, Template> templates) {
    this.templates = templates;
  }

  /** The template of each key, from a format that is an object with placeholders for values. */
  static Map<String, Template> templates(
      String format, Pattern placeholder, Function<String, Template> syntax) {
    var stringOrBare = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|" + placeholder.pattern());
    String quoted =
        stringOrBare
            .matcher(format)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group().startsWith("\"")
                            ? found.group()
                            : '"' + found.group() + '"'));
    Map<String, String> values = flatten(quoted);
    if (values == null) {
      throw new IllegalArgumentException("it starts with { but is no JSON object");
    }
    var templates = new LinkedHashMap<String, Template>();
    values.forEach((key, value) -> templates.put(key, syntax.apply(value)));
    return templates;
  }

  @Override
  public Parsed parse(String line) {
    entry.clear();
    Map<String, String> values = flatten(line);
    if (values == null) {
      return Unreadable.misfit("is no JSON object");
    }
    if (templates == null) {
      boolean hostIsPeer = isTomcats(values) && !values.containsKey("/remoteAddr");
      values.forEach(
          (key, value) ->
              entry.put(
                  usualMeaning(hostIsPeer && key.equals("/host") ? "/remoteAddr" : key), value));
      return entry.toRequest(line);
    }
    for (var key : templates.entrySet()) {
      String value = values.getOrDefault(key.getKey(), "");
      if (!value.isEmpty() && key.getValue().read(value, entry, /* escaped= */ false) != null) {
        return Unreadable.misfit("does not fit the format at the key " + key.getKey().substring(1));
      }
    }
    return entry.toRequest(line);
  }

  /**
   * Each value by its JSON pointer, with an array's joined as a header's are. Null if malformed.
   */
  private static @Nullable Map<String, String> flatten(String text) {
    var values = new LinkedHashMap<String, String>();
    try (JsonParser json = JSON.createParser(text)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        return null;
      }
      for (JsonToken token; (token = json.nextToken()) != null; ) {
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          var place = json.getParsingContext();
          String key = (place.inArray() ? place.getParent() : place).pathAsPointer().toString();
          values.merge(key, json.getText(), (first, next) -> first + ", " + next);
        }
      }
      return values;
    } catch (IOException malformed) {
      return null;
    }
  }

  /** Tomcat's {@code host} is the client's, and everybody else's is the one that was asked for. */
  private static boolean isTomcats(Map<String, String> values) {
    return values.containsKey("/logicalUserName")
        || (values.containsKey("/statusCode") && values.containsKey("/request"));
  }

  /** A key is one of nginx's variables, or a name that Tomcat, Caddy or many people give one. */
  private static Field usualMeaning(String pointer) {
    Matcher header = HEADER.matcher(pointer);
    if (header.matches()) {
      return Field.header(header.group(1));
    }
    if (pointer.startsWith("/cookies/")) {
      return new Field(Kind.COOKIE, pointer.substring("/cookies/".length()));
    }
    String key = pointer.substring(pointer.startsWith("/request/") ? "/request/".length() : 1);
    String variable =
        switch (key.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "")) {
          case "remoteaddr", "remoteip", "clientip", "ip" -> "remote_addr";
          case "user", "remoteuser" -> "remote_user";
          case "time", "timestamp", "@timestamp", "ts" -> "time_iso8601";
          case "method" -> "request_method";
          case "url" -> "request_uri";
          case "path" -> "uri";
          case "query" -> "args";
          case "referer", "referrer" -> "http_referer";
          case "useragent" -> "http_user_agent";
          case "xforwardedfor", "xff" -> "http_x_forwarded_for";
          default -> key;
        };
    Field field = NginxSyntax.field(variable);
    return field.name().startsWith("$") ? new Field(field.kind(), "the key " + key) : field;
  }
}
