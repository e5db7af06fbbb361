package io.governor.shop;

import io.governor.queue.DurableQueue;
import io.governor.queue.QueueException;
import io.governor.shop.OrderProcessor.Sale;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells where an order stands: as a page to a browser, and as JSON to a program. */
record OrderPage(OrderProcessor processor, Accounts accounts, DurableQueue orders, Pages pages) {
  /** Set for one order's page alone, in the browser that put it into the queue. */
  private static final String QUEUED_COOKIE = "queued";

  /** Answers a checkout. A browser is sent on to the page, where a reload sends nothing again. */
  void leadTo(Order order, Status status, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String address = pages.contextPath() + "/orders/" + order.id();
    response.setHeader("Location", address);
    response.setHeader("Cache-Control", "no-store");
    if (wantsJson(request)) {
      response.setStatus(status.httpStatus);
      sendJson(response, order.id(), status);
      return;
    }
    response.setStatus(HttpServletResponse.SC_SEE_OTHER);
    if (status == Status.QUEUED) {
      var cookie = new Cookie(QUEUED_COOKIE, "1");
      cookie.setPath(address);
      cookie.setHttpOnly(true);
      cookie.setMaxAge(24 * 3600);
      response.addCookie(cookie);
    }
  }

  void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, Rejection {
    String id = Order.id(Route.rest(request)).orElseThrow(Rejection::notFound);
    var values = new HashMap<String, Object>();
    Status status;
    try {
      Optional<Sale> sale = processor.find(id);
      // An order leaves the queue only after it is processed, so the orders table is read again
      // last.
      boolean mayBeQueued = sale.isEmpty() && orders.statistics().depth() > 0;
      if (sale.isEmpty() && !mayBeQueued) {
        sale = processor.find(id);
      }
      status = sale.map(Sale::status).orElse(mayBeQueued ? waiting(request) : Status.NO_SUCH_ORDER);
      if (sale.isPresent() && !wantsJson(request)) {
        accounts.receipt(id).ifPresent(receipt -> values.put("receipt", receipt));
      }
    } catch (SQLException | QueueException e) {
      request.getServletContext().log(e.toString());
      status = Status.UNSURE;
    }
    response.setHeader("Cache-Control", "no-store");
    response.setStatus(status.pageStatus());
    if (wantsJson(request)) {
      sendJson(response, id, status);
      return;
    }
    values.put("id", id);
    values.put("status", status.word());
    values.put("title", status.title);
    values.put("detail", status.detail);
    values.put("following", status.mayChange());
    values.put("placed", status.isPlaced());
    pages.send(response, "order", values);
  }

  /**
   * The queue cannot be searched, so a page says that it holds the order only to the browser that
   * queued it.
   */
  private static Status waiting(HttpServletRequest request) {
    boolean joined =
        Stream.ofNullable(request.getCookies())
            .flatMap(Arrays::stream)
            .anyMatch(cookie -> cookie.getName().equals(QUEUED_COOKIE));
    return joined || wantsJson(request) ? Status.QUEUED : Status.NOT_YET;
  }

  private static void sendJson(HttpServletResponse response, String id, Status status)
      throws IOException {
    response.setContentType("application/json");
    response.getWriter().write("{\"order\":\"" + id + "\",\"status\":\"" + status.word() + "\"}");
  }

  private static boolean wantsJson(HttpServletRequest request) {
    String accept = request.getHeader("Accept");
    return accept == null || accept.contains("application/json");
  }
}
