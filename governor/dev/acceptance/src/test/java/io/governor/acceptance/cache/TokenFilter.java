package io.governor.acceptance.cache;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;

/** Signs a user in by a cookie as security libraries do: the container never hears of it. */
@WebFilter("/cached/greeting")
public final class TokenFilter extends HttpFilter {
  private static final long serialVersionUID = 1L;
  private static final String COOKIE = "token=";

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String cookie = String.valueOf(request.getHeader("Cookie"));
    chain.doFilter(
        cookie.startsWith(COOKIE) ? signedIn(request, cookie.substring(COOKIE.length())) : request,
        response);
  }

  private static HttpServletRequest signedIn(HttpServletRequest request, String name) {
    return new HttpServletRequestWrapper(request) {
      @Override
      public Principal getUserPrincipal() {
        return () -> name;
      }
    };
  }
}
