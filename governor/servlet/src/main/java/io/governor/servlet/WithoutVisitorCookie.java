package io.governor.servlet;

import io.governor.core.visitor.VisitorCookie;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request as the application sees it: without the waiting room's cookies. */
final class WithoutVisitorCookie extends HttpServletRequestWrapper {
  private static final String COOKIE = "Cookie";

  private final List<String> lines;

  private WithoutVisitorCookie(HttpServletRequest request, List<String> lines) {
    super(request);
    this.lines = lines;
  }

  /** The same request, if it has none of them. */
  static HttpServletRequest of(HttpServletRequest request) {
    if (request.getHeader(COOKIE) == null) {
      return request;
    }
    List<String> lines = Collections.list(request.getHeaders(COOKIE));
    return VisitorCookie.isIn(lines)
        ? new WithoutVisitorCookie(request, VisitorCookie.removeFrom(lines))
        : request;
  }

  @Override
  public Cookie @Nullable [] getCookies() {
    Cookie[] others =
        Stream.ofNullable(super.getCookies())
            .flatMap(Stream::of)
            .filter(cookie -> !VisitorCookie.isNamed(cookie.getName()))
            .toArray(Cookie[]::new);
    return others.length == 0 ? null : others;
  }

  @Override
  public @Nullable String getHeader(String name) {
    return COOKIE.equalsIgnoreCase(name)
        ? lines.stream().findFirst().orElse(null)
        : super.getHeader(name);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    return COOKIE.equalsIgnoreCase(name) ? Collections.enumeration(lines) : super.getHeaders(name);
  }

  @Override
  public Enumeration<String> getHeaderNames() {
    List<String> names = Collections.list(super.getHeaderNames());
    names.removeIf(name -> lines.isEmpty() && COOKIE.equalsIgnoreCase(name));
    return Collections.enumeration(names);
  }
}
