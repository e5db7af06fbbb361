package io.governor.queue.table;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;

/**
 * What differs between databases: types, the clock, and what surrounds a transaction.
 *
 * <p>A transaction holds its queue's lock, so on a shared server it is given ten seconds between
 * statements. A node that freezes or is cut off then loses its connection, and the others go on.
 */
enum Dialect {
  H2("CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)", "", "VARBINARY", "") {
    @Override
    List<String> before(boolean durable) {
      return List.of();
    }

    /** H2 confirms a commit from memory, and writes it only after its WRITE_DELAY. */
    @Override
    List<String> after(boolean durable) {
      return durable ? List.of("CHECKPOINT SYNC") : List.of();
    }
  },

  SQLITE("CAST(UNIXEPOCH('subsec') * 1000 AS INTEGER)", "", "BLOB", "") {
    @Override
    List<String> before(boolean durable) {
      return List.of();
    }

    @Override
    List<String> after(boolean durable) {
      return List.of();
    }
  },

  POSTGRESQL(
      "CAST(EXTRACT(EPOCH FROM CLOCK_TIMESTAMP()) * 1000 AS BIGINT)",
      " COLLATE \"C\"",
      "BYTEA",
      "") {
    /**
     * A queue grows from nothing to a million rows sooner than its statistics are renewed, so the
     * planner is kept on the indexes.
     */
    @Override
    List<String> before(boolean durable) {
      String flush =
          durable
              ? "COALESCE(NULLIF(CURRENT_SETTING('synchronous_commit'), 'off'), 'on')"
              : "'off'";
      return List.of(
          """
          SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
          SELECT SET_CONFIG('idle_in_transaction_session_timeout', '10s', TRUE),
            SET_CONFIG('enable_seqscan', 'off', TRUE), SET_CONFIG('enable_sort', 'off', TRUE),
            SET_CONFIG('synchronous_commit', %s, TRUE)"""
              .formatted(flush));
    }

    @Override
    List<String> after(boolean durable) {
      return List.of();
    }
  },

  MYSQL(
      "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000",
      " CHARACTER SET ascii COLLATE ascii_bin",
      "MEDIUMBLOB",
      " ENGINE = InnoDB") {
    @Override
    List<String> before(boolean durable) {
      return List.of("SET @governor_wait = @@SESSION.wait_timeout, SESSION wait_timeout = 10");
    }

    @Override
    List<String> after(boolean durable) {
      return List.of("SET SESSION wait_timeout = @governor_wait");
    }
  };

  private final String nowMillis;
  private final String exactText;
  private final String bytes;
  private final String engine;

  Dialect(String nowMillis, String exactText, String bytes, String engine) {
    this.nowMillis = nowMillis;
    this.exactText = exactText;
    this.bytes = bytes;
    this.engine = engine;
  }

  static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "H2" -> H2;
      case "SQLite" -> SQLITE;
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      default ->
          throw new SQLFeatureNotSupportedException(
              "a queue needs SQLite, H2, PostgreSQL, MySQL or MariaDB, not " + product);
    };
  }

  /** The first statements of a transaction. A durable one is on disk before it is confirmed. */
  abstract List<String> before(boolean durable);

  /** The statements that follow a transaction, however it ended. */
  abstract List<String> after(boolean durable);

  boolean hasArrays() {
    return this == H2 || this == POSTGRESQL;
  }

  /** An expression for the database's clock, the only one that all nodes agree on. */
  String nowMillis() {
    return nowMillis;
  }

  /**
   * Each may be run twice. {@code governor_queues} comes last, so its presence shows that the
   * schema is complete.
   */
  List<String> schema() {
    // The indexes are constraints because every database can declare those with the table.
    String items =
        """
        CREATE TABLE IF NOT EXISTS governor_items (
          id VARCHAR(36)%1$s PRIMARY KEY, queue VARCHAR(64)%1$s NOT NULL,
          ready_millis BIGINT NOT NULL, due_millis BIGINT NOT NULL, attempts INT NOT NULL,
          payload %2$s NOT NULL, failure %2$s,
          CONSTRAINT governor_items_due UNIQUE (queue, due_millis, id),
          CONSTRAINT governor_items_ready UNIQUE (queue, ready_millis, id))%3$s"""
            .formatted(exactText, bytes, engine);
    String queues =
        """
        CREATE TABLE IF NOT EXISTS governor_queues (name VARCHAR(64)%s PRIMARY KEY,
          format INT NOT NULL, depth BIGINT NOT NULL, set_aside BIGINT NOT NULL)%s"""
            .formatted(exactText, engine);
    return List.of(items, queues);
  }
}
