package io.governor.server.inspect;

import static java.util.stream.Collectors.joining;

import io.governor.server.inspect.Field.Kind;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The syntax of nginx's {@code log_format}. */
final class NginxSyntax {
  static final Pattern VARIABLE = Pattern.compile("\\$(?:([a-zA-Z]\\w*)|\\{(\\w+)})");

  private static final Pattern DIRECTIVE =
      Pattern.compile("(?s)(?:log_format\\s+\\S+\\s+(?:escape=\\w+\\s+)?|(?='))(.*)");
  private static final Pattern STRING_OR_END =
      Pattern.compile("'((?:[^'\\\\]|\\\\.)*+)'|\"((?:[^\"\\\\]|\\\\.)*+)\"|#.*|(;)|([^\\s;]+)");

  private NginxSyntax() {}

  /** The format itself, out of a whole directive, whose strings are joined. */
  static String unwrap(String text) {
    Matcher directive = DIRECTIVE.matcher(text);
    if (!directive.matches()) {
      return text;
    }
    return STRING_OR_END
        .matcher(directive.group(1))
        .results()
        .takeWhile(token -> token.group(3) == null)
        .map(
            token ->
                token.group(1) != null
                    ? token.group(1)
                    : token.group(2) != null ? token.group(2) : token.group(4))
        .filter(string -> string != null)
        .collect(joining())
        .replaceAll("\\\\([\"'])", "$1");
  }

  static Template template(String format) {
    return new Template(
        format, VARIABLE, found -> field(found.group(found.group(1) != null ? 1 : 2)));
  }

  /** What a variable means, by its name without the dollar. */
  static Field field(String variable) {
    String name = variable.toLowerCase(Locale.ROOT);
    if (name.startsWith("http_")) {
      return Field.header(name.substring("http_".length()).replace('_', '-'));
    }
    if (name.startsWith("cookie_")) {
      return new Field(Kind.COOKIE, variable.substring("cookie_".length()));
    }
    if (name.equals("content_length")) {
      return Field.header("Content-Length");
    }
    Kind kind =
        switch (name) {
          case "remote_addr" -> Kind.PEER;
          case "remote_user" -> Kind.USER;
          case "time_local", "time_iso8601" -> Kind.TIME;
          case "msec" -> Kind.EXACT_TIME;
          case "request" -> Kind.REQUEST;
          case "request_method" -> Kind.METHOD;
          case "request_uri" -> Kind.TARGET;
          case "uri", "document_uri" -> Kind.PATH;
          case "args", "query_string" -> Kind.QUERY;
          case "host" -> Kind.HOST;
          case "server_name" -> Kind.SERVER_NAME;
          default -> Kind.OTHER;
        };
    return new Field(kind, "$" + variable);
  }
}
