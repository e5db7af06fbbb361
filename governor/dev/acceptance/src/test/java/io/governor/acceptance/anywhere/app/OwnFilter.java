package io.governor.acceptance.anywhere.app;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The application's own filter: it sets headers, and on request rewrites or answers by itself. */
@WebFilter(filterName = "own", urlPatterns = "/*", asyncSupported = true)
public final class OwnFilter extends HttpFilter {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Cache-Control", "max-age=300");
    String path = request.getRequestURI();
    if (path.endsWith("/rewritten")) {
      request.getRequestDispatcher("/probe").forward(request, response);
    } else if (path.endsWith("/redirected")) {
      response.sendRedirect("elsewhere");
    } else if (path.endsWith("/login")) {
      switch (request.getParameter("password")) {
        case "tea" -> response.setStatus(200);
        case "redirect" -> response.sendRedirect("login?error");
        default -> response.setStatus(401);
      }
    } else if (path.endsWith("/answered")) {
      response.getWriter().print("by the filter");
    } else {
      chain.doFilter(request, response);
    }
  }
}
