package io.governor.shop;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What customers have ordered and what they have left, as values for the templates. */
record Accounts(Database database) {
  private static final int MOST_LISTED = 200;
  private static final String ORDERS =
      """
      SELECT o.id, o.customer, o.item, o.price, o.status, i.name, a.balance FROM shop_orders o
      JOIN shop_items i ON i.id = o.item JOIN shop_accounts a ON a.id = o.customer
      """;

  /** Empty for an order that names no real item or customer. */
  Optional<Map<String, ?>> receipt(String orderId) throws SQLException {
    return database
        .read(
            session -> session.query(ORDERS + "WHERE o.id = ?", List.of(orderId), Accounts::order))
        .stream()
        .findFirst();
  }

  /** The customer's balance and orders, the paid ones first. */
  Optional<Map<String, ?>> statement(int customer) throws SQLException {
    return database.read(
        session -> {
          List<Map<String, ?>> orders =
              session.query(
                  ORDERS
                      + "WHERE o.customer = ? ORDER BY CASE o.status WHEN 'PAID' THEN 0 ELSE 1 END, i.name, o.id LIMIT "
                      + MOST_LISTED,
                  List.of(customer),
                  Accounts::order);
          Session.Row<Map<String, ?>> statement =
              row ->
                  Map.of(
                      "customer",
                      customer,
                      "balance",
                      Numbers.money(row.getLong(1)),
                      "orders",
                      orders,
                      "cutShort",
                      orders.size() == MOST_LISTED);
          return session
              .query("SELECT balance FROM shop_accounts WHERE id = ?", List.of(customer), statement)
              .stream()
              .findFirst();
        });
  }

  private static Map<String, ?> order(ResultSet row) throws SQLException {
    Status status = Status.valueOf(row.getString("status"));
    return Map.of(
        "id", row.getString("id"),
        "customer", row.getInt("customer"),
        "item", row.getInt("item"),
        "name", row.getString("name"),
        "price", Numbers.money(row.getLong("price")),
        "balance", Numbers.money(row.getLong("balance")),
        "paid", status == Status.PAID,
        "outcome", status.title);
  }
}
