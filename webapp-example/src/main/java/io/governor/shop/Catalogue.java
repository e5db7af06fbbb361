package io.governor.shop;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is for sale, and what people say of it, as values for the templates. */
record Catalogue(Database database) {
  private static final String ITEMS =
      "SELECT id, name, blurb, price, list_price, stock, opening_stock FROM shop_items";

  List<Map<String, ?>> items() throws SQLException {
    return query(ITEMS + " ORDER BY id", List.of(), Catalogue::item);
  }

  Optional<Map<String, ?>> find(int id) throws SQLException {
    return query(ITEMS + " WHERE id = ?", List.of(id), Catalogue::item).stream().findFirst();
  }

  /** Reads every order, so it gets slower as the sale goes on. */
  List<Map<String, ?>> bestSellers() throws SQLException {
    return query(
        """
        SELECT i.name, COUNT(*) FROM shop_orders o JOIN shop_items i ON i.id = o.item
        WHERE o.status = 'PAID' GROUP BY i.name ORDER BY COUNT(*) DESC, i.name LIMIT 3""",
        List.of(),
        row -> Map.of("name", row.getString(1), "sold", row.getLong(2)));
  }

  List<Map<String, ?>> reviews(int item) throws SQLException {
    return query(
        "SELECT stars, remark FROM shop_reviews WHERE item = ? ORDER BY stars DESC",
        List.of(item),
        row -> {
          int stars = row.getInt(1);
          String drawn = "★".repeat(stars) + "☆".repeat(5 - stars);
          return Map.of("stars", stars, "drawn", drawn, "remark", row.getString(2));
        });
  }

  private List<Map<String, ?>> query(String sql, List<?> arguments, Session.Row<Map<String, ?>> row)
      throws SQLException {
    return database.read(session -> session.query(sql, arguments, row));
  }

  private static Map<String, ?> item(ResultSet row) throws SQLException {
    long price = row.getLong("price");
    long listPrice = row.getLong("list_price");
    return Map.of(
        "id", row.getInt("id"),
        "name", row.getString("name"),
        "blurb", row.getString("blurb"),
        "price", Numbers.money(price),
        "listPrice", Numbers.money(listPrice),
        "percentOff", 100 * (listPrice - price) / listPrice,
        "stock", row.getInt("stock"),
        "openingStock", row.getInt("opening_stock"),
        "soldOut", row.getInt("stock") == 0);
  }
}
