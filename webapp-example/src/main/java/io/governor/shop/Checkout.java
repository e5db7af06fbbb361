package io.governor.shop;

import io.governor.queue.DurableQueue;
import io.governor.queue.QueueException;
import io.governor.shop.OrderProcessor.Sale;
import io.governor.shop.Session.CommitInDoubt;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;

/**
 * The two ways to place an order. An order has its id before it is sent, and each id is processed
 * only once. So whoever is in doubt, the buyer or this class, may send it again.
 */
record Checkout(
    OrderProcessor processor, DurableQueue orders, Confirmations confirmations, OrderPage page) {
  /** One transaction for each order, while the customer waits. */
  void direct(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException, Rejection {
    Order order = Order.from(request);
    Status status;
    try {
      status = process(order);
    } catch (CommitInDoubt first) {
      try {
        status = process(order);
      } catch (SQLException second) {
        status = unsure(request, second);
      }
    }
    page.leadTo(order, status, request, response);
  }

  /** The order is on disk when this answers, and a background thread processes it later. */
  void queued(HttpServletRequest request, HttpServletResponse response)
      throws IOException, Rejection {
    Order order = Order.from(request);
    Status status = Status.QUEUED;
    try {
      if (!orders.offer(order.payload())) {
        response.setHeader("Retry-After", "1");
        throw new Rejection(503, "The queue is full. Please go back, and send your order again.");
      }
    } catch (QueueException e) {
      status = unsure(request, e);
    }
    page.leadTo(order, status, request, response);
  }

  private Status process(Order order) throws SQLException, Rejection {
    Sale sale = processor.process(order, confirmations::owe);
    if (!sale.order().equals(order)) {
      throw new Rejection(400, "Another order has this id. Nothing has been charged for this one.");
    }
    return sale.status();
  }

  /** The database may have committed before it failed. */
  private static Status unsure(HttpServletRequest request, Exception cause) {
    request.getServletContext().log(cause.toString());
    return Status.UNSURE;
  }
}
