package io.governor.queue.table;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Statements on one connection, each in one call. */
class Sql {
  @FunctionalInterface
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  Sql(Connection connection) {
    this.connection = connection;
  }

  Connection connection() {
    return connection;
  }

  void execute(List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String text : statements) {
        statement.execute(text);
      }
    }
  }

  <T> List<T> query(String text, List<?> arguments, Row<T> row) throws SQLException {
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

  void update(String text, Object... arguments) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      bind(statement, List.of(arguments));
      statement.executeUpdate();
    }
  }

  <T> void updateEach(String text, Collection<T> values, Function<T, List<?>> arguments)
      throws SQLException {
    if (values.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      for (T value : values) {
        bind(statement, arguments.apply(value));
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  private static void bind(PreparedStatement statement, List<?> arguments) throws SQLException {
    for (int i = 0; i < arguments.size(); i++) {
      statement.setObject(i + 1, arguments.get(i));
    }
  }
}
