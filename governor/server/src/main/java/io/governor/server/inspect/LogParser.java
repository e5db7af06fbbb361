package io.governor.server.inspect;

import io.governor.core.client.Address;
import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines of the common and combined log formats. Not thread-safe.
 *
 * <pre>
 * 192.0.2.7 - ana [18/Jun/2030:10:00:00 +0800] "GET /items/7 HTTP/1.1" 200 512 "referer" "agent"
 * </pre>
 */
final class LogParser {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("d/MMM/uuuu:HH:mm:ss xx")
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);

  /** The quoted fields after the request. The last is in the format that nginx's packages set. */
  private static final List<String> HEADERS = List.of("Referer", "User-Agent", "X-Forwarded-For");

  private static final int MOST_TIMES_KEPT = 256;
  private static final long NO_TIME = Long.MIN_VALUE;

  sealed interface Parsed {}

  /**
   * One request.
   *
   * @param second since 1970
   * @param length of its line
   */
  record Visit(long second, PlainRequest request, @Nullable String user, int length)
      implements Parsed {}

  record Unreadable(String why) implements Parsed {}

  private final List<String> wanted;

  // Neighbouring lines share a few times, and reading one costs more than all the rest.
  private final Map<String, Long> seconds = new HashMap<>();

  /** Keeps only the headers that are named, in any letter case. */
  LogParser(Collection<String> wantedHeaders) {
    wanted =
        HEADERS.stream()
            .filter(name -> wantedHeaders.stream().anyMatch(name::equalsIgnoreCase))
            .toList();
  }

  Parsed parse(String text) {
    if (text.length() > Lines.LONGEST) {
      return new Unreadable("is longer than " + Lines.LONGEST + " characters");
    }
    String line = (text.startsWith("\uFEFF") ? text.substring(1) : text).strip();
    int peerEnd = line.indexOf(' ');
    int userStart = line.indexOf(' ', peerEnd + 1) + 1;
    // A user may have spaces and brackets, but a quote in it is escaped.
    int timeEnd = line.indexOf("] \"");
    int timeStart = line.lastIndexOf(" [", timeEnd);
    if (userStart == 0 || timeStart < userStart) {
      return new Unreadable("is not like ADDRESS - USER [TIME] \"REQUEST\"");
    }
    String peer = line.substring(0, peerEnd);
    if (Address.parse(peer) == null) {
      return new Unreadable("does not start with an IP address");
    }
    long second = secondOf(line.substring(timeStart + 2, timeEnd));
    if (second == NO_TIME) {
      return new Unreadable("has a time that is not like [18/Jun/2030:10:00:00 +0800]");
    }
    PlainRequest request = request(line, timeEnd + 3, peer);
    if (request == null) {
      return new Unreadable("has a request that is not like \"GET /path HTTP/1.1\"");
    }
    String user = line.substring(userStart, timeStart);
    return new Visit(second, request, user.equals("-") ? null : user, line.length());
  }

  private long secondOf(String time) {
    if (seconds.size() == MOST_TIMES_KEPT) {
      seconds.clear();
    }
    return seconds.computeIfAbsent(time, LogParser::parseTime);
  }

  private static long parseTime(String time) {
    try {
      OffsetDateTime parsed = OffsetDateTime.parse(time, TIME);
      // A wilder date would overflow a clock that counts nanoseconds.
      return parsed.getYear() >= 1970 && parsed.getYear() < 2100 ? parsed.toEpochSecond() : NO_TIME;
    } catch (DateTimeParseException notATime) {
      return NO_TIME;
    }
  }

  private @Nullable PlainRequest request(String line, int start, String peer) {
    int end = closingQuote(line, start);
    int methodEnd = start;
    while (methodEnd < end && Character.isLetter(line.charAt(methodEnd))) {
      methodEnd++;
    }
    if (end < 0 || methodEnd == start || line.charAt(methodEnd) != ' ') {
      return null;
    }
    int protocol = line.lastIndexOf(" HTTP/", end);
    String target = line.substring(methodEnd + 1, protocol > methodEnd ? protocol : end);
    return Targets.request(line.substring(start, methodEnd), target, peer, headers(line, end + 1));
  }

  private List<Header> headers(String line, int from) {
    var headers = new ArrayList<Header>(0);
    int at = from;
    for (String name : HEADERS) {
      int start = line.indexOf('"', at) + 1;
      int end = start == 0 ? -1 : closingQuote(line, start);
      if (end < 0) {
        break;
      }
      if (wanted.contains(name) && !line.startsWith("-\"", start)) {
        headers.add(new Header(name, line.substring(start, end)));
      }
      at = end + 1;
    }
    return List.copyOf(headers);
  }

  /** Tomcat escapes a quote and a backslash with a backslash; nginx writes both in hex. */
  private static int closingQuote(String line, int from) {
    for (int at = from; at < line.length(); at += line.charAt(at) == '\\' ? 2 : 1) {
      if (line.charAt(at) == '"') {
        return at;
      }
    }
    return -1;
  }
}
