package io.governor.shop;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The shop's database. It is stocked on first use, so the shop starts even while it is down. */
final class Database {
  @FunctionalInterface
  interface Work<T> {
    T run(Session session) throws SQLException;
  }

  private final DataSource source;
  private final Opening opening;

  Database(DataSource source, Opening opening) {
    this.source = source;
    this.opening = opening;
  }

  <T> T read(Work<T> work) throws SQLException {
    try (Connection connection = source.getConnection()) {
      var session = new Session(connection);
      opening.ensure(session);
      return work.run(session);
    }
  }

  <T> T transaction(Work<T> work) throws SQLException {
    return read(session -> session.transaction(work));
  }
}
