package io.governor.shop;

import io.governor.queue.DurableQueue;
import io.governor.shop.Till.Sale;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;

/** The two ways to place an order, and the page that follows it. */
record Checkout(Till till, DurableQueue orders, Confirmations confirmations, Pages pages) {
  /** One transaction for each order, while the customer waits. */
  void direct(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException, Rejection {
    Sale sale = till.ring(Order.from(request), confirmations::owe);
    String id = sale.order().id();
    response.setHeader("Location", address(id));
    // A browser is sent on to the order's page, where a reload does not order again.
    response.setStatus(wantsJson(request) ? sale.status().httpStatus : 303);
    describe(request, response, id, sale.status());
  }

  /** The order is on disk when this answers, and the back office rings it up later. */
  void queued(HttpServletRequest request, HttpServletResponse response)
      throws IOException, Rejection {
    Order order = Order.from(request);
    if (!orders.offer(order.payload())) {
      response.setHeader("Retry-After", "1");
      throw new Rejection(503, "The queue is full, and your order was not placed.");
    }
    response.setHeader("Location", address(order.id()));
    response.setStatus(Status.QUEUED.httpStatus);
    describe(request, response, order.id(), Status.QUEUED);
  }

  /** Ids cannot be guessed, so one that the till has not seen is taken to be in the queue. */
  void status(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException, Rejection {
    String id = Route.rest(request);
    if (!id.matches("[0-9a-f-]{36}")) {
      throw Rejection.notFound();
    }
    describe(request, response, id, till.find(id).map(Sale::status).orElse(Status.QUEUED));
  }

  private void describe(
      HttpServletRequest request, HttpServletResponse response, String id, Status status)
      throws IOException {
    response.setHeader("Cache-Control", "no-store");
    if (wantsJson(request)) {
      response.setContentType("application/json");
      response.getWriter().write("{\"order\":\"" + id + "\",\"status\":\"" + status.word() + "\"}");
    } else {
      pages.send(
          response,
          "order",
          Map.of(
              "id",
              id,
              "status",
              status.word(),
              "title",
              status.title,
              "detail",
              status.detail,
              "queued",
              status == Status.QUEUED));
    }
  }

  private String address(String id) {
    return pages.contextPath() + "/orders/" + id;
  }

  private static boolean wantsJson(HttpServletRequest request) {
    String accept = request.getHeader("Accept");
    return accept == null || accept.contains("application/json");
  }
}
