package io.governor.bench.crash;

import io.governor.testing.shop.Books;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What must hold in the shop's database, whenever the shop was killed. */
final class Audit {
  private static final String MISCOUNTED_QUEUES =
      """
      SELECT name FROM governor_queues
      WHERE depth + set_aside <> (SELECT COUNT(*) FROM governor_items WHERE queue = name)""";

  private Audit() {}

  static List<String> faultsOf(String url, Set<String> confirmed) {
    var faults = new ArrayList<String>();
    try (Connection connection = DriverManager.getConnection(url)) {
      if (url.startsWith("jdbc:sqlite:")) {
        faults.addAll(column(connection, "PRAGMA integrity_check"));
        faults.remove("ok");
      }
      Books books = Books.of(connection);
      if (!books.balance()) {
        faults.add("the books do not balance: " + books);
      }
      column(connection, MISCOUNTED_QUEUES).forEach(name -> faults.add(name + " is miscounted"));
      var lost = new HashSet<>(confirmed);
      column(connection, "SELECT id FROM shop_orders").forEach(lost::remove);
      for (String payload :
          column(connection, "SELECT payload FROM governor_items WHERE queue = 'orders'")) {
        lost.removeIf(payload::contains);
      }
      if (!lost.isEmpty()) {
        faults.add(lost.size() + " confirmed orders are lost");
      }
    } catch (SQLException e) {
      faults.add("it cannot be read: " + e.getMessage());
    }
    return faults;
  }

  private static List<String> column(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      var values = new ArrayList<String>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
