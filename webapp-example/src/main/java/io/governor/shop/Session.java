package io.governor.shop;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Plain JDBC on one connection. */
record Session(Connection connection) {
  @FunctionalInterface
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A transaction failed so late that the database may have committed it. */
  static final class CommitInDoubt extends SQLException {
    private static final long serialVersionUID = 1;

    CommitInDoubt(SQLException cause) {
      super(cause.getMessage(), cause.getSQLState(), cause);
    }
  }

  /** The placeholders of an IN list. */
  static String marks(Collection<?> values) {
    return String.join(", ", Collections.nCopies(values.size(), "?"));
  }

  <T> T transaction(Database.Work<T> work) throws SQLException {
    boolean worked = false;
    try {
      connection.setAutoCommit(false);
      try {
        if (isSqlite()) {
          // SQLite has one lock for all writers, which a transaction waits for only at its start.
          execute("UPDATE shop_items SET stock = stock WHERE FALSE");
        }
        T result = work.run(this);
        worked = true;
        connection.commit();
        return result;
      } finally {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    } catch (SQLException e) {
      throw worked ? new CommitInDoubt(e) : e;
    }
  }

  void execute(String sql) throws SQLException {
    update(sql, List.of());
  }

  void update(String sql, Collection<?> arguments) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, arguments);
      statement.executeUpdate();
    }
  }

  <T> List<T> query(String sql, Collection<?> arguments, Row<T> row) throws SQLException {
    String text = isSqlite() ? sql.replace(" FOR UPDATE", "") : sql;
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      bind(statement, arguments);
      try (ResultSet rows = statement.executeQuery()) {
        var found = new ArrayList<T>();
        while (rows.next()) {
          found.add(row.read(rows));
        }
        return found;
      }
    }
  }

  <T> void updateEach(String sql, Collection<T> values, Function<T, List<?>> arguments)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (T value : values) {
        bind(statement, arguments.apply(value));
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  private boolean isSqlite() throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("SQLite");
  }

  private static void bind(PreparedStatement statement, Collection<?> arguments)
      throws SQLException {
    int index = 1;
    for (Object argument : arguments) {
      statement.setObject(index++, argument);
    }
  }
}
