package io.governor.queue.table;

import io.governor.testing.LocalServer;
import io.governor.testing.Postgres;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

final class PostgresQueueTest extends SharedQueueContract {
  @AutoClose private static Postgres server;

  /** The settings are those that a queue must override to keep its promises. */
  @BeforeAll
  static void start() {
    server =
        Postgres.create(
            "synchronous_commit=off",
            "wal_writer_delay=10s",
            "default_transaction_isolation=serializable");
  }

  @Override
  LocalServer server() {
    return server;
  }

  @Override
  String url() {
    return server.url() + "?user=" + server.user();
  }

  @Override
  String patienceQuery() {
    return "SELECT EXTRACT(EPOCH FROM CURRENT_SETTING('idle_in_transaction_session_timeout')::INTERVAL)";
  }
}
