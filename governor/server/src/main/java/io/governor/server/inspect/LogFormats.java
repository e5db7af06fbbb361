package io.governor.server.inspect;

import io.governor.server.inspect.Field.Kind;
import io.governor.server.inspect.LogParser.Unreadable;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes the parser for a log, from the user's {@code --format} or from how each line looks. */
final class LogFormats {
  /** AWS adds fields at the end from time to time. The last time is when the request came. */
  private static final String ALB =
      "$type $time_iso8601 $balancer $remote_addr:$remote_port $target $request_time $target_time"
          + " $response_time $status $target_status $received $sent \"$request\" \"$http_user_agent\""
          + " $cipher $protocol $group \"$trace\" \"$domain\" \"$certificate\" $rule $msec $rest";

  private static final Pattern ALB_START = Pattern.compile("(?:https?|h2|grpcs|wss?) \\d{4}-");

  private LogFormats() {}

  /** Reads the common and combined formats, JSON with usual keys, and AWS's load balancer's. */
  static LogParser usual() {
    LogParser common = new CommonLog();
    LogParser json = new JsonLog();
    LogParser alb = text(NginxSyntax.template(ALB));
    Matcher albStart = ALB_START.matcher("");
    return line ->
        (line.startsWith("{") ? json : albStart.reset(line).lookingAt() ? alb : common).parse(line);
  }

  /**
   * Reads a format as nginx, Apache or Tomcat is given it.
   *
   * @throws IllegalArgumentException if it is none, or lacks what a replay needs
   */
  static LogParser of(String given) {
    String text = given.strip();
    if (List.of("common", "combined", "vhost_combined", "json", "alb")
        .contains(text.toLowerCase(Locale.ROOT))) {
      return usual();
    }
    if (NginxSyntax.VARIABLE.matcher(text).find()) {
      return of(NginxSyntax.unwrap(text), NginxSyntax.VARIABLE, NginxSyntax::template);
    }
    if (PercentSyntax.CODE.matcher(text).find()) {
      return of(PercentSyntax.unwrap(text), PercentSyntax.CODE, PercentSyntax::template);
    }
    throw new IllegalArgumentException(
        "it has neither nginx's $variables nor the % codes of Apache and Tomcat. Give the format"
            + " and not its name, in single quotes so that the shell leaves each $ alone");
  }

  private static LogParser of(
      String written, Pattern placeholder, Function<String, Template> syntax) {
    String format = written.replace("\\t", "\t").strip();
    if (format.startsWith("{")) {
      Map<String, Template> templates = JsonLog.templates(format, placeholder, syntax);
      checkTellsEnough(templates.values());
      return new JsonLog(templates);
    }
    Template template = syntax.apply(format);
    checkTellsEnough(List.of(template));
    return text(template);
  }

  private static LogParser text(Template template) {
    var entry = new Entry();
    return line -> {
      entry.clear();
      String misfit = template.read(line, entry, /* escaped= */ true);
      return misfit == null
          ? entry.toRequest(line)
          : Unreadable.misfit("does not fit the format at " + misfit);
    };
  }

  @SuppressWarnings("OrphanedFormatString") // The percent codes are those of a log.
  private static void checkTellsEnough(Collection<Template> templates) {
    List<Field> fields = templates.stream().flatMap(each -> each.fields().stream()).toList();
    List<Kind> kinds = fields.stream().map(Field::kind).toList();
    if (!kinds.contains(Kind.PEER)
        && fields.stream().map(Field::name).noneMatch(Entry.ADDRESS_HEADERS::contains)) {
      throw new IllegalArgumentException("it has no client's address, such as $remote_addr or %h");
    }
    if (!kinds.contains(Kind.TIME) && !kinds.contains(Kind.EXACT_TIME)) {
      throw new IllegalArgumentException(
          "it has no field with both the date and the second, such as $time_local or %t");
    }
    boolean hasPath = kinds.contains(Kind.TARGET) || kinds.contains(Kind.PATH);
    if (!kinds.contains(Kind.REQUEST) && !(kinds.contains(Kind.METHOD) && hasPath)) {
      throw new IllegalArgumentException(
          "it has neither the request, as $request or %r, nor a method and a path");
    }
  }
}
