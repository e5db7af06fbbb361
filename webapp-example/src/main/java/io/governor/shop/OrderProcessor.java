package io.governor.shop;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Processes orders: stock, balance, order and ledger change in one transaction, or not at all. */
final class OrderProcessor {
  record Sale(Order order, Status status, long price) {
    boolean paid() {
      return status == Status.PAID;
    }
  }

  /** What else is written in a sale's transaction. */
  @FunctionalInterface
  interface AfterSale {
    void write(Session session, Sale sale) throws SQLException;
  }

  private record ItemRow(long price, long stock) {}

  private final Database database;

  OrderProcessor(Database database) {
    this.database = database;
  }

  Sale process(Order order, AfterSale afterSale) throws SQLException {
    return process(List.of(order), afterSale).get(0);
  }

  /**
   * An id that comes again is charged once: its first result is repeated, and {@code afterSale} is
   * not called. Accounts are locked before items, each by rising id, so that no two sales wait for
   * each other.
   */
  List<Sale> process(List<Order> orders, AfterSale afterSale) throws SQLException {
    return database.transaction(
        session -> {
          // If an order is sent twice at once, the second waits here, and then finds the first.
          Map<Integer, Long> balances =
              lock(
                  session,
                  "balance FROM shop_accounts",
                  orders.stream().map(Order::customer).distinct().toList(),
                  row -> row.getLong(2));
          Map<String, Order> unseen = new LinkedHashMap<>();
          orders.forEach(order -> unseen.putIfAbsent(order.id(), order));
          var sales = new ArrayList<>(find(session, unseen.keySet()));
          sales.forEach(sale -> unseen.remove(sale.order().id()));
          if (!unseen.isEmpty()) {
            for (Sale sale : sell(session, unseen.values(), balances)) {
              afterSale.write(session, sale);
              sales.add(sale);
            }
          }
          return sales;
        });
  }

  Optional<Sale> find(String id) throws SQLException {
    return database.read(session -> find(session, List.of(id))).stream().findFirst();
  }

  private static List<Sale> find(Session session, Collection<String> ids) throws SQLException {
    return session.query(
        "SELECT id, customer, item, status, price FROM shop_orders WHERE id IN (%s)"
            .formatted(Session.marks(ids)),
        ids,
        row ->
            new Sale(
                new Order(row.getString(1), row.getInt(2), row.getInt(3)),
                Status.valueOf(row.getString(4)),
                row.getLong(5)));
  }

  private static List<Sale> sell(
      Session session, Collection<Order> orders, Map<Integer, Long> balances) throws SQLException {
    Map<Integer, ItemRow> items =
        lock(
            session,
            "price, stock FROM shop_items",
            orders.stream().map(Order::item).distinct().toList(),
            row -> new ItemRow(row.getLong(2), row.getLong(3)));
    var sales = new ArrayList<Sale>();
    for (Order order : orders) {
      sales.add(decide(order, balances, items));
    }
    write(session, sales);
    return sales;
  }

  private static Sale decide(
      Order order, Map<Integer, Long> balances, Map<Integer, ItemRow> items) {
    Long balance = balances.get(order.customer());
    ItemRow item = items.get(order.item());
    if (balance == null || item == null) {
      return new Sale(order, Status.UNKNOWN, 0);
    }
    if (item.stock() == 0) {
      return new Sale(order, Status.SOLD_OUT, item.price());
    }
    if (balance < item.price()) {
      return new Sale(order, Status.NO_FUNDS, item.price());
    }
    balances.put(order.customer(), balance - item.price());
    items.put(order.item(), new ItemRow(item.price(), item.stock() - 1));
    return new Sale(order, Status.PAID, item.price());
  }

  private static void write(Session session, List<Sale> sales) throws SQLException {
    List<Sale> paid = sales.stream().filter(Sale::paid).toList();
    session.updateEach(
        "INSERT INTO shop_orders (id, customer, item, price, status) VALUES (?, ?, ?, ?, ?)",
        sales,
        sale -> {
          Order order = sale.order();
          return List.of(
              order.id(), order.customer(), order.item(), sale.price(), sale.status().name());
        });
    session.updateEach(
        "INSERT INTO shop_ledger (order_id, customer, amount) VALUES (?, ?, ?)",
        paid,
        sale -> List.of(sale.order().id(), sale.order().customer(), sale.price()));
    deduct(
        session,
        "shop_accounts SET balance = balance",
        paid.stream().collect(toMap(sale -> sale.order().customer(), Sale::price, Long::sum)));
    deduct(
        session,
        "shop_items SET stock = stock",
        paid.stream().collect(groupingBy(sale -> sale.order().item(), counting())));
  }

  /** A batch has many customers and few prices, so rows that lose the same share a statement. */
  private static void deduct(Session session, String tableAndColumn, Map<Integer, Long> amounts)
      throws SQLException {
    for (var same : amounts.keySet().stream().collect(groupingBy(amounts::get)).entrySet()) {
      List<Integer> ids = same.getValue();
      session.update(
          "UPDATE %s - ? WHERE id IN (%s)".formatted(tableAndColumn, Session.marks(ids)),
          Stream.concat(Stream.of(same.getKey()), ids.stream()).toList());
    }
  }

  private static <T> Map<Integer, T> lock(
      Session session, String columnsAndTable, List<Integer> ids, Session.Row<T> value)
      throws SQLException {
    String select = "SELECT id, %s WHERE id IN (%s) ORDER BY id FOR UPDATE";
    return session
        .query(
            select.formatted(columnsAndTable, Session.marks(ids)),
            ids,
            row -> Map.entry(row.getInt(1), value.read(row)))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
