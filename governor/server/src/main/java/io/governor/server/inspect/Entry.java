package io.governor.server.inspect;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.client.Address;
import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import io.governor.server.inspect.Field.Kind;
import io.governor.server.inspect.LogParser.LoggedRequest;
import io.governor.server.inspect.LogParser.OtherAddress;
import io.governor.server.inspect.LogParser.Parsed;
import io.governor.server.inspect.LogParser.Unreadable;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the fields of a line, in whichever format, and makes a request of them. Reusable. */
final class Entry {
  /** The headers that proxies name a visitor in. Each proxy adds to the end of a list. */
  static final List<String> ADDRESS_HEADERS =
      List.of("x-forwarded-for", "x-real-ip", "cf-connecting-ip", "true-client-ip");

  /** A bare address, alone or first in a list. One with a port is more likely an upstream's. */
  private static final Pattern LEADING_ADDRESS =
      Pattern.compile(
          "(\\d{1,3}(?:\\.\\d{1,3}){3}|\\p{XDigit}{0,4}:[\\p{XDigit}:.]{2,44})(?:[, ]|$)");

  private static final Pattern LENGTH = Pattern.compile("\\d{1,18}");

  private final Map<Kind, String> values = new EnumMap<>(Kind.class);
  private final List<Header> headers = new ArrayList<>();
  private final List<String> cookies = new ArrayList<>();
  private final List<OtherAddress> others = new ArrayList<>();
  private final Matcher leadingAddress = LEADING_ADDRESS.matcher("");
  private final Matcher letters = Pattern.compile("[a-zA-Z]+").matcher("");
  private @Nullable DateTimeFormatter timeFormat;

  // Neighbouring lines often share their time, and reading one costs more than all the rest.
  private String lastTimeText = "";
  private @Nullable LogTime lastTime;

  void clear() {
    values.clear();
    headers.clear();
    cookies.clear();
    others.clear();
    timeFormat = null;
  }

  /** Of several fields of one kind, the first that has a value counts. */
  void put(Field field, String value) {
    if (value.isEmpty() || value.equals("-")) {
      return;
    }
    switch (field.kind()) {
      case COOKIE -> cookies.add(field.name() + "=" + value);
      case HEADER -> {
        if (!field.name().equals("content-length") || LENGTH.matcher(value).matches()) {
          headers.add(new Header(field.name(), value));
        }
        noteAddress(field, value);
      }
      case OTHER -> noteAddress(field, value);
      default -> {
        boolean first = values.putIfAbsent(field.kind(), value) == null;
        if (first && field.kind() == Kind.TIME) {
          timeFormat = field.timeFormat();
        } else if (field.kind() == Kind.USER || (!first && field.kind() == Kind.PEER)) {
          noteAddress(field, value);
        }
      }
    }
  }

  Parsed toRequest(String line) {
    String peer = values.containsKey(Kind.PEER) ? values.get(Kind.PEER) : lastForwarded();
    if (peer == null) {
      return Unreadable.misfit("has no client's address");
    }
    if (Address.parse(peer) == null) {
      return Unreadable.misfit("has a client that is not an IP address");
    }
    LogTime time = time();
    if (time == null) {
      return Unreadable.misfit(
          "has no time like 18/Jun/2030:10:00:00 +0800, 2030-06-18T10:00:00Z or 1907978400.5");
    }
    if (!values.containsKey(Kind.REQUEST) && !values.containsKey(Kind.METHOD)) {
      return new Unreadable("has no request, nor a method and a path", false);
    }
    PlainRequest request = request(peer);
    if (request == null) {
      return new Unreadable("has a request that is not like \"GET /path HTTP/1.1\"", false);
    }
    return new LoggedRequest(
        time, request, values.get(Kind.USER), List.copyOf(others), line.length());
  }

  private void noteAddress(Field field, String value) {
    // Nearly every field comes here, and an address shows itself in its first five characters.
    if (value.lastIndexOf('.', 3) < 0 && value.lastIndexOf(':', 4) < 0) {
      return;
    }
    Address address =
        leadingAddress.reset(value).lookingAt() ? Address.parse(leadingAddress.group(1)) : null;
    if (address != null) {
      others.add(new OtherAddress(field, address));
    }
  }

  /** Where a log has a proxy's header in place of the peer, its last entry is the nearest hop. */
  private @Nullable String lastForwarded() {
    return headers.stream()
        .filter(header -> ADDRESS_HEADERS.contains(header.name()))
        .map(header -> header.value().substring(header.value().lastIndexOf(',') + 1).strip())
        .findFirst()
        .orElse(null);
  }

  private @Nullable LogTime time() {
    String exact = values.get(Kind.EXACT_TIME);
    String text = requireNonNullElse(exact, values.getOrDefault(Kind.TIME, ""));
    if (!text.equals(lastTimeText)) {
      lastTime = LogTime.parse(text, exact == null ? timeFormat : null);
      lastTimeText = text;
    }
    return lastTime;
  }

  private @Nullable PlainRequest request(String peer) {
    String method = values.getOrDefault(Kind.METHOD, "");
    String target = values.getOrDefault(Kind.TARGET, pathAndQuery());
    String first = values.getOrDefault(Kind.REQUEST, "");
    int space = first.indexOf(' ');
    if (first.startsWith("/")) {
      target = first;
    } else if (space > 0) {
      int protocol = first.lastIndexOf(" HTTP/");
      method = first.substring(0, space);
      target = first.substring(space + 1, protocol > space ? protocol : first.length());
    }
    if (!letters.reset(method).matches()) {
      return null;
    }
    if (!cookies.isEmpty()) {
      headers.add(new Header("cookie", String.join("; ", cookies)));
    }
    String host = values.getOrDefault(Kind.HOST, values.get(Kind.SERVER_NAME));
    boolean joined = host != null && target.startsWith("/");
    PlainRequest request =
        joined
            ? Targets.request(method, "http://" + host + target, peer, List.copyOf(headers))
            : null;
    return request != null ? request : Targets.request(method, target, peer, List.copyOf(headers));
  }

  private String pathAndQuery() {
    String path = values.getOrDefault(Kind.PATH, "");
    String query = values.get(Kind.QUERY);
    if (query == null || path.contains("?")) {
      return path;
    }
    return path + (query.startsWith("?") ? "" : "?") + query;
  }
}
