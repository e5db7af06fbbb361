package io.governor.shop;

import io.governor.queue.DurableQueue;
import io.governor.shop.OrderProcessor.Sale;
import java.sql.SQLException;
import java.util.List;

/**
 * Queues a text message for each paid order. The conf paces that queue to suit the vendor.
 *
 * <p>A put cannot be part of an order's transaction, so something must outlast a crash between the
 * two. A queued order is delivered again. A direct one leaves a row in {@code shop_owed}.
 */
record Confirmations(Database database, DurableQueue texts, boolean wanted) {
  /** How long other sweeps leave claimed rows alone. A wrong clock can repeat or delay a text. */
  static final long CLAIM_MILLIS = 10_000;

  private record Owed(String orderId, String text) {}

  /** Waits while the queue is full, which slows queued orders to the vendor's pace. */
  void send(List<Sale> sales) throws InterruptedException {
    texts.putAll(sales.stream().filter(this::isOwed).map(Confirmations::text).toList());
  }

  /** Notes the message in the sale's own transaction, for a sweep to find. */
  void owe(Session session, Sale sale) throws SQLException {
    if (isOwed(sale)) {
      session.update(
          "INSERT INTO shop_owed VALUES (?, ?, 0)", List.of(sale.order().id(), text(sale)));
    }
  }

  /** Queues a batch of what is owed, and only then forgets it. It holds no connection meanwhile. */
  void sweep(long nowMillis) throws SQLException, InterruptedException {
    List<Owed> owed = database.transaction(session -> claim(session, nowMillis));
    if (!owed.isEmpty()) {
      texts.putAll(owed.stream().map(Owed::text).toList());
      database.transaction(session -> forget(session, owed));
    }
  }

  private static List<Owed> claim(Session session, long nowMillis) throws SQLException {
    List<Owed> owed =
        session.query(
            "SELECT order_id, message FROM shop_owed WHERE claimed_until <= ? ORDER BY order_id LIMIT 500 FOR UPDATE",
            List.of(nowMillis),
            row -> new Owed(row.getString(1), row.getString(2)));
    session.updateEach(
        "UPDATE shop_owed SET claimed_until = ? WHERE order_id = ?",
        owed,
        each -> List.of(nowMillis + CLAIM_MILLIS, each.orderId()));
    return owed;
  }

  private static List<Owed> forget(Session session, List<Owed> owed) throws SQLException {
    session.updateEach(
        "DELETE FROM shop_owed WHERE order_id = ?", owed, each -> List.of(each.orderId()));
    return owed;
  }

  private boolean isOwed(Sale sale) {
    return wanted && sale.paid();
  }

  /** The id of the order that a text confirms. */
  static String orderIn(String text) {
    return text.split(" ", 3)[1];
  }

  private static String text(Sale sale) {
    return "Order %s is paid: %s".formatted(sale.order().id(), Numbers.money(sale.price()));
  }
}
