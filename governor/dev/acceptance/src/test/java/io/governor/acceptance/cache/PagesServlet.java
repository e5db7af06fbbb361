package io.governor.acceptance.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Pages that begin with how often their URL has been called. The last segment of the path says what
 * kind of page it is; the header {@code X-Fail} makes it fail, and {@code X-Hold} wait.
 */
@WebServlet(
    urlPatterns = {"/cached/*", "/brief/*", "/members/*", "/calls/*", "/release"},
    asyncSupported = true)
public final class PagesServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private final transient Map<String, Integer> calls = new ConcurrentHashMap<>();
  private final transient Map<String, CompletableFuture<Void>> holds = new ConcurrentHashMap<>();

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String url =
        request.getRequestURI()
            + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
    switch (request.getServletPath()) {
      case "/calls" ->
          response.getWriter().print(calls.getOrDefault(url.substring("/calls".length()), 0));
      case "/release" -> hold(request.getQueryString()).complete(null);
      default -> {
        String text = "call " + calls.merge(url, 1, Integer::sum);
        if (request.getHeader("X-Hold") != null) {
          await(request.getHeader("X-Hold"));
        }
        if (request.getHeader("X-Fail") != null) {
          fail(request, response);
        } else {
          response.setContentType("text/plain;charset=UTF-8");
          page(request, response, text);
        }
      }
    }
  }

  private void page(HttpServletRequest request, HttpServletResponse response, String text)
      throws IOException, ServletException {
    switch (request.getPathInfo().substring(1)) {
      case "forward" -> {
        response.getWriter().print("dropped by the forward");
        request.setAttribute("text", text);
        request.getRequestDispatcher("/page.jsp").forward(request, response);
        return;
      }
      case "campaign" -> {
        request.setAttribute("text", text);
        request.getRequestDispatcher("/campaign.jsp").forward(request, response);
        return;
      }
      case "crumbs" -> {
        if (request.getQueryString() != null && request.getCookies() != null) {
          text += " " + request.getCookies()[0].getValue();
        }
      }
      case "async" -> {
        AsyncContext async = request.startAsync();
        response.getWriter().print(text);
        async.complete();
        return;
      }
      case "etag" -> {
        response.setHeader("ETag", "\"v1\"");
        if (request.getHeader("If-None-Match") != null) {
          response.setStatus(304);
          return;
        }
      }
      case "streamed" -> {
        response.getOutputStream().print(text + " ");
        response.flushBuffer();
        await("streamed");
      }
      case "long" -> text += " tea".repeat(10_000);
      case "large" -> text += " tea".repeat(300_000);
      case "echo" -> text += " " + request.getHeader(request.getQueryString());
      case "locale" -> text += " " + request.getLocale();
      case "address" -> text += " " + request.getRemoteAddr();
      case "session" -> request.getSession();
      case "greeting" -> {
        text += request.getSession(false) == null ? "" : " for a member";
        text +=
            request.getUserPrincipal() == null
                ? ""
                : " for " + request.getUserPrincipal().getName();
      }
      case "cookie" -> response.addCookie(new Cookie("seen", "1"));
      case "no-store" -> response.setHeader("Cache-Control", "public, no-store");
      case "sized" -> response.setContentLength(text.length());
      case "private" -> response.setHeader("Cache-Control", "private");
      case "public" -> response.setHeader("Cache-Control", "public");
      case "varied" -> {
        response.setHeader("Vary", "Accept-Language");
        text += " in " + request.getHeader("Accept-Language");
      }
      default -> {
        response.addHeader("Link", "<a>");
        response.addHeader("Link", "<b>");
      }
    }
    response.getOutputStream().write(text.getBytes(UTF_8));
    response.getOutputStream().flush();
  }

  private static void fail(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    switch (request.getHeader("X-Fail")) {
      case "gone" -> response.sendError(404);
      case "error-page" -> request.getRequestDispatcher("/broken.jsp").forward(request, response);
      case "forward" -> {
        response.setStatus(503);
        request.getRequestDispatcher("/page.jsp").forward(request, response);
      }
      case "quiet-error-page" ->
          request.getRequestDispatcher("/quiet.jsp").forward(request, response);
      case "error" -> response.sendError(502);
      case "status" -> {
        response.setStatus(500);
        response.getWriter().print("a long apology ".repeat(2000));
        response.flushBuffer();
      }
      default -> {
        response.getWriter().print("half a page");
        throw new ServletException("asked to fail");
      }
    }
  }

  private void await(String name) {
    hold(name).orTimeout(60, TimeUnit.SECONDS).join();
  }

  private CompletableFuture<Void> hold(String name) {
    return holds.computeIfAbsent(name, absent -> new CompletableFuture<>());
  }
}
