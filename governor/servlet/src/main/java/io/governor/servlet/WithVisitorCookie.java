package io.governor.servlet;

import io.governor.core.http.Header;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A response that sets the waiting room's cookie, and that no cache on its way may keep. The
 * application and Governor's own cache see neither: what they say about caching is kept here, and
 * shown back to them.
 */
final class WithVisitorCookie extends HttpServletResponseWrapper {
  private final Header cookie;
  private final Map<String, List<String>> unsent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  WithVisitorCookie(HttpServletResponse response, Header cookie) {
    super(response);
    this.cookie = cookie;
    mark();
  }

  @Override
  public void reset() {
    super.reset();
    unsent.clear();
    mark();
  }

  @Override
  public void setHeader(String name, @Nullable String value) {
    if (isUnsent(name)) {
      unsent.remove(name);
      addHeader(name, value);
      return;
    }
    super.setHeader(name, value);
    if (cookie.name().equalsIgnoreCase(name)) {
      super.addHeader(cookie.name(), cookie.value());
    }
  }

  @Override
  public void addHeader(String name, @Nullable String value) {
    if (!isUnsent(name)) {
      super.addHeader(name, value);
    } else if (value != null) {
      unsent.computeIfAbsent(name, absent -> new ArrayList<>()).add(value);
    }
  }

  @Override
  public void setDateHeader(String name, long millis) {
    if (isUnsent(name)) {
      setHeader(name, date(millis));
    } else {
      super.setDateHeader(name, millis);
    }
  }

  @Override
  public void addDateHeader(String name, long millis) {
    if (isUnsent(name)) {
      addHeader(name, date(millis));
    } else {
      super.addDateHeader(name, millis);
    }
  }

  @Override
  public boolean containsHeader(String name) {
    return (isUnsent(name) || cookie.name().equalsIgnoreCase(name))
        ? !getHeaders(name).isEmpty()
        : super.containsHeader(name);
  }

  @Override
  public @Nullable String getHeader(String name) {
    return getHeaders(name).stream().findFirst().orElse(null);
  }

  @Override
  public Collection<String> getHeaders(String name) {
    return isUnsent(name)
        ? List.copyOf(unsent.getOrDefault(name, List.of()))
        : super.getHeaders(name).stream().filter(line -> !line.equals(cookie.value())).toList();
  }

  @Override
  public Collection<String> getHeaderNames() {
    var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(super.getHeaderNames());
    names.addAll(unsent.keySet());
    names.removeIf(name -> !containsHeader(name));
    return names;
  }

  private void mark() {
    super.addHeader(cookie.name(), cookie.value());
    super.setHeader(Header.NO_STORE.name(), Header.NO_STORE.value());
  }

  private static boolean isUnsent(@Nullable String name) {
    return name != null && Header.directsCaches(name);
  }

  private static String date(long millis) {
    return DateTimeFormatter.RFC_1123_DATE_TIME.format(
        Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
  }
}
