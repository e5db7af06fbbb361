package io.governor.shop;

import io.governor.queue.DurableQueue;
import io.governor.queue.QueueStatistics;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * An audit of stock and money. It is slow on purpose, to show that a slow page does not starve the
 * checkout.
 */
record Report(
    Database database, Pages pages, DurableQueue orders, DurableQueue texts, StandInVendor vendor) {
  /** How long a connection is kept, in place of a query over years of sales. */
  private static final long SLOWNESS_MILLIS = 500;

  /** One statement, so that all its figures are of the same moment. */
  private static final String BOOKS =
      """
      SELECT (SELECT SUM(opening_stock - stock) FROM shop_items),
        (SELECT COUNT(*) FROM shop_orders WHERE status = 'PAID'),
        (SELECT SUM(opening_balance - balance) FROM shop_accounts),
        (SELECT COALESCE(SUM(amount), 0) FROM shop_ledger)""";

  private record Books(long shipped, long paidOrders, long charged, long ledger) {}

  void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException {
    Books books = database.read(Report::audit);
    StandInVendor.Tally tally = vendor.tally();
    response.setHeader("Cache-Control", "no-store");
    pages.send(
        response,
        "report",
        Map.of(
            "shipped", books.shipped(),
            "paidOrders", books.paidOrders(),
            "charged", Numbers.money(books.charged()),
            "ledger", Numbers.money(books.ledger()),
            "balanced", books.shipped() == books.paidOrders() && books.charged() == books.ledger(),
            "queues", List.of(row("Orders", orders), row("Confirmations", texts)),
            "sent", tally.sent(),
            "dropped", tally.dropped()));
  }

  private static Books audit(Session session) throws SQLException {
    try {
      Thread.sleep(SLOWNESS_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("the report was interrupted", e);
    }
    Session.Row<Books> books =
        row -> new Books(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4));
    return session.query(BOOKS, List.of(), books).get(0);
  }

  private static Map<String, ?> row(String name, DurableQueue queue) {
    QueueStatistics statistics = queue.statistics();
    return Map.of(
        "name", name,
        "depth", statistics.depth(),
        "age", statistics.oldestAge().toSeconds(),
        "setAside", statistics.setAside());
  }
}
