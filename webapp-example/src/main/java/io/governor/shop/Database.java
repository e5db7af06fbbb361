package io.governor.shop;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * The shop's database. Its tables are created and filled on first use, so the shop starts even
 * while it is down.
 */
final class Database {
  @FunctionalInterface
  interface Work<T> {
    T run(Session session) throws SQLException;
  }

  private final DataSource source;
  private final Schema schema;

  Database(DataSource source, Schema schema) {
    this.source = source;
    this.schema = schema;
  }

  <T> T read(Work<T> work) throws SQLException {
    try (Connection connection = source.getConnection()) {
      var session = new Session(connection);
      schema.ensure(session);
      return work.run(session);
    }
  }

  <T> T transaction(Work<T> work) throws SQLException {
    return read(session -> session.transaction(work));
  }
}
