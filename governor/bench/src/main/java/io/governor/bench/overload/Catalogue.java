package io.governor.bench.overload;

import io.governor.bench.server.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** The table {@code items}, which real traffic reads, counts and locks. */
final class Catalogue {
  static final int ITEMS = 40_000;

  private Catalogue() {}

  static void create(Database database) {
    execute(
        database,
        "create table items (id int primary key, shelf int not null, name text not null)",
        "insert into items select n, n / 20, 'item ' || n from generate_series(1, " + ITEMS + ") n",
        "create index on items (shelf)",
        "vacuum analyze items",
        // A row's lock is written to the log, and the disk's speed is not what is measured.
        "alter database postgres set synchronous_commit = off",
        // The hung queries of a server that has been ended must not last into the next cell.
        "alter database postgres set client_connection_check_interval = '1s'");
  }

  /** Keeps every reader of the table waiting, from a connection that is not the server's. */
  static void lock(Database database, Duration length) {
    execute(
        database,
        "begin",
        "lock table items",
        "select pg_sleep(" + length.toMillis() + " / 1000.0)",
        "commit");
  }

  private static void execute(Database database, String... statements) {
    try (Connection connection = DriverManager.getConnection(database.url(), database.user(), "");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
