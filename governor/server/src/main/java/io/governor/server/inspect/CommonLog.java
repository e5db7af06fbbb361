package io.governor.server.inspect;

import io.governor.core.client.Address;
import io.governor.server.inspect.Field.Kind;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads the common and combined formats, with Apache's virtual host before them or any fields after
 * them.
 *
 * <pre>
 * 192.0.2.7 - ana [18/Jun/2030:10:00:00 +0800] "GET /items/7 HTTP/1.1" 200 512 "referer" "agent"
 * </pre>
 */
final class CommonLog implements LogParser {
  private static final Field HOST = new Field(Kind.SERVER_NAME, "host");
  private static final Field PEER = new Field(Kind.PEER, "address");
  private static final Field USER = new Field(Kind.USER, "user");
  private static final Field TIME = new Field(Kind.TIME, "time");
  private static final Field REQUEST = new Field(Kind.REQUEST, "request");

  /** The fields after the request whose meaning is not known. Any beyond these are skipped. */
  private static final List<Field> UNKNOWN =
      IntStream.rangeClosed(1, 32)
          .mapToObj(n -> new Field(Kind.OTHER, "field " + n + " after the request"))
          .toList();

  /** The quoted fields after the request. The last is in the format that nginx's packages set. */
  private static final List<Field> HEADERS =
      List.of(Field.header("Referer"), Field.header("User-Agent"), Field.header("X-Forwarded-For"));

  private final Matcher virtualHost = Pattern.compile("([^\\s:]++):\\d++ (?=\\S++ - )").matcher("");
  private final Entry entry = new Entry();

  @Override
  public Parsed parse(String line) {
    entry.clear();
    // A user may have spaces and brackets, but a quote in it is escaped.
    int timeEnd = line.indexOf("] \"");
    int timeStart = line.lastIndexOf(" [", timeEnd);
    int start = skipVirtualHost(line);
    String[] who = line.substring(start, Math.max(start, timeStart)).split(" ", 3);
    if (who.length < 3) {
      return Unreadable.misfit("is not like ADDRESS - USER [TIME] \"REQUEST\"");
    }
    if (who[0].endsWith(",") || isAddress(who[1]) || who[2].startsWith("- ")) {
      return Unreadable.misfit(
          "has more than ADDRESS - USER before its time, so any of it may be the visitor");
    }
    int requestEnd = Escapes.indexOf("\"", line, timeEnd + 3);
    if (requestEnd < 0) {
      return Unreadable.misfit("has a request without its closing quote");
    }
    entry.put(PEER, who[0]);
    entry.put(USER, Escapes.undo(who[2]));
    entry.put(TIME, line.substring(timeStart + 2, timeEnd));
    entry.put(REQUEST, Escapes.undo(line.substring(timeEnd + 3, requestEnd)));
    readRest(line, requestEnd + 1);
    return entry.toRequest(line);
  }

  private int skipVirtualHost(String line) {
    if (line.startsWith(" - ", line.indexOf(' ')) || !virtualHost.reset(line).lookingAt()) {
      return 0;
    }
    entry.put(HOST, virtualHost.group(1));
    return virtualHost.end();
  }

  /** A field is a word or a quoted text, perhaps after {@code name=}. */
  private void readRest(String line, int from) {
    int headers = 0;
    int at = skip(line, from, c -> c == ' ');
    for (int number = 0; at < line.length() && number < UNKNOWN.size(); number++) {
      int nameEnd = skip(line, at, c -> c != ' ' && c != '=' && c != '"');
      int start = line.startsWith("=", nameEnd) ? nameEnd + 1 : at;
      boolean quoted = line.startsWith("\"", start);
      int end = quoted ? Escapes.indexOf("\"", line, start + 1) : skip(line, start, c -> c != ' ');
      if (end < 0) {
        return;
      }
      boolean isHeader = quoted && start == at && headers < HEADERS.size();
      entry.put(
          isHeader ? HEADERS.get(headers++) : UNKNOWN.get(number),
          Escapes.undo(line.substring(quoted ? start + 1 : start, end)));
      at = skip(line, end + 1, c -> c == ' ');
    }
  }

  private static int skip(String line, int from, IntPredicate wanted) {
    int at = from;
    while (at < line.length() && wanted.test(line.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isAddress(String word) {
    return !word.equals("-") && Address.parse(word.replace(",", "")) != null;
  }
}
