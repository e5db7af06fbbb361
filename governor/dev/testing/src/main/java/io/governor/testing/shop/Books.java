package io.governor.testing.shop;

import io.governor.testing.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The shop's tables at one moment, read without the shop's help.
 *
 * @param queued the items in the shop's queues, those set aside included, and the texts still owed
 */
public record Books(
    long stock,
    long stockTaken,
    long paidOrders,
    long ledgerLines,
    long paidCents,
    long ledgerCents,
    long chargedCents,
    long queued) {
  private static final String QUERY =
      """
      SELECT * FROM
        (SELECT SUM(stock), SUM(opening_stock - stock) FROM shop_items) items,
        (SELECT COUNT(*), SUM(price) FROM shop_orders WHERE status = 'PAID') orders,
        (SELECT COUNT(*), SUM(amount) FROM shop_ledger) ledger,
        (SELECT SUM(opening_balance - balance) FROM shop_accounts) accounts,
        (SELECT COUNT(*) + (SELECT COUNT(*) FROM shop_owed) FROM governor_items) queued""";

  public static Books of(Postgres database) throws SQLException {
    try (Connection connection = connect(database)) {
      return of(connection);
    }
  }

  public static Books of(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(QUERY)) {
      row.next();
      return new Books(
          row.getLong(1),
          row.getLong(2),
          row.getLong(3),
          row.getLong(5),
          row.getLong(4),
          row.getLong(6),
          row.getLong(7),
          row.getLong(8));
    }
  }

  public static Connection connect(Postgres database) throws SQLException {
    return DriverManager.getConnection(database.url(), database.user(), "");
  }

  /** Whether each piece has its order and its ledger line, and each cent is accounted for. */
  public boolean balance() {
    return stockTaken == paidOrders
        && ledgerLines == paidOrders
        && ledgerCents == paidCents
        && chargedCents == paidCents;
  }
}
