package io.governor.acceptance.gates;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.MultipartConfig;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A shop with a strict Content-Security-Policy, a CSRF token and a message that shows only once.
 * {@code /form?gate=NAME} orders at {@code /order/NAME}, and {@code then} says how that ends.
 * {@code /hold} and a slow page wait for {@code /release}.
 */
@MultipartConfig
@WebServlet({"/form", "/order/*", "/thanks", "/orders", "/echo", "/hold", "/release"})
public final class TillServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private static final String LEGACY_PAGE =
      """
      <!doctype html><meta charset=gbk><h1>订单</h1><a href="#terms">Terms</a><p id=terms>
      <script>const shop = 'ran'; terms.append('The script ' + shop)</script>
      """;

  private final AtomicInteger orders = new AtomicInteger();
  private final Semaphore releases = new Semaphore(0);

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    HttpSession session = request.getSession();
    switch (request.getServletPath()) {
      case "/orders" -> response.getWriter().print(orders.getAndSet(0));
      case "/hold" -> {
        orders.incrementAndGet();
        releases.acquireUninterruptibly();
      }
      case "/release" -> releases.release();
      case "/order" -> page(request, response, "Looked up " + request.getParameter("note"));
      case "/thanks" -> {
        if (request.getParameter("slowly") != null) {
          releases.acquireUninterruptibly();
        }
        page(request, response, "Thanks: " + session.getAttribute("message"));
        session.removeAttribute("message");
      }
      default -> {
        session.setAttribute("csrf", UUID.randomUUID().toString());
        page(
            request,
            response,
            """
            <form action="order/%1$s" %4$s data-governor-gate="%1$s">
              <input type="hidden" name="_csrf" value="%2$s">
              <input type="hidden" name="then" value="%3$s">
              <input type="hidden" name="action" value="a field with an awkward name">
              <input type="hidden" name="append"><input type="hidden" name="dataset">
              <input type="hidden" name="matches"><input type="hidden" name="getAttribute">
              <input type="hidden" name="querySelector"><input type="hidden" name="dispatchEvent">
              <input type="hidden" name="elements"><input type="hidden" name="requestSubmit">
              <p><label>Note <input name="note"></label></p>
              <button name="size" value="large">Buy</button>
              <button name="size" value="small">Buy a small one</button>
            </form>
            """
                .formatted(
                    request.getParameter("gate"),
                    session.getAttribute("csrf"),
                    request.getParameter("then"),
                    switch (String.valueOf(request.getParameter("kind"))) {
                      case "get" -> "";
                      case "fetch" -> "method=post data-governor-submit=fetch";
                      case "multipart" -> "method=post enctype=multipart/form-data";
                      default -> "method=post";
                    }));
      }
    }
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    if (request.getRequestURI().endsWith("/echo")) {
      echo(request, response);
      return;
    }
    request.setCharacterEncoding("UTF-8");
    HttpSession session = request.getSession();
    if (!request.getParameter("_csrf").equals(session.getAttribute("csrf"))) {
      throw new ServletException("wrong CSRF token");
    }
    if (!request.getHeader("Accept").startsWith("text/html")) {
      throw new ServletException("a form would have asked for a page");
    }
    orders.incrementAndGet();
    String order = request.getParameter("size") + " teapot " + request.getParameter("note");
    switch (request.getParameter("then")) {
      case "page" ->
          page(request, response, "Ordered a " + order + " at " + request.getRequestURI());
      case "ticket" -> {
        response.setContentType("text/plain");
        response.setHeader("Content-Disposition", "attachment; filename=ticket.txt");
        response.getWriter().print("Seat 7");
      }
      case "slow" -> response.sendRedirect("../thanks?slowly");
      case "fragment" -> response.sendRedirect(request.getHeader("Referer") + "#done");
      case "text" -> {
        response.setContentType("text/plain");
        response.getWriter().print("Noted");
      }
      case "legacy" -> {
        response.setContentType("text/html");
        response.getOutputStream().write(LEGACY_PAGE.getBytes("GBK"));
      }
      case "refresh" -> {
        response.setHeader("Refresh", "0; url=../thanks");
        page(request, response, "One moment");
      }
      case "invalid" -> {
        response.setStatus(422);
        page(request, response, "That note is too long");
      }
      case "pay" ->
          response.sendRedirect("http://pay.test:" + request.getServerPort() + "/shop/thanks");
      case "fail" -> {
        response.setStatus(503);
        response.setHeader("Retry-After", "1");
        page(request, response, "The till broke");
      }
      default -> {
        session.setAttribute("message", order);
        response.sendRedirect("../thanks");
      }
    }
  }

  /** Shows the bytes of a request's body. */
  private static void echo(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String body = new String(request.getInputStream().readAllBytes(), ISO_8859_1);
    page(request, response, "Got " + URLEncoder.encode(body, ISO_8859_1));
  }

  private static void page(HttpServletRequest request, HttpServletResponse response, String body)
      throws IOException {
    response.setContentType(
        "text/html;charset=" + requireNonNullElse(request.getParameter("charset"), "UTF-8"));
    response.setHeader(
        "Content-Security-Policy", "default-src 'self'; require-trusted-types-for 'script'");
    response
        .getWriter()
        .printf(
            """
            <!doctype html><html lang="%s"><meta name="viewport" content="width=device-width">
            <title>Teapots</title><link rel="stylesheet" href="/shop/shop.css">
            <script src="/shop/shop.js"></script><script src="/shop/.governor/gate.js" defer></script>
            <h1>Teapots</h1>%s
            """,
            request.getParameter("lang") == null ? "en" : request.getParameter("lang"), body);
  }
}
