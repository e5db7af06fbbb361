package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.governor.queue.DurableQueue;
import io.governor.testing.Postgres;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

final class PostgresQueueTest extends SharedQueueContract {
  @AutoClose private static Postgres server;

  PostgresQueueTest() {
    super(
        server,
        server.url(),
        server.user(),
        "SELECT EXTRACT(EPOCH FROM CURRENT_SETTING('idle_in_transaction_session_timeout')::INTERVAL)");
  }

  /** The settings are those that a queue must override to keep its promises. */
  @BeforeAll
  static void start() {
    server =
        Postgres.create(
            "synchronous_commit=off",
            "wal_writer_delay=10s",
            "default_transaction_isolation=serializable");
  }

  @Test
  void accountThatMayNotCreateTablesIsGivenTheStatementsAndThenServes() throws Exception {
    sql("CREATE SCHEMA tight; CREATE ROLE clerk LOGIN; GRANT USAGE ON SCHEMA tight TO clerk");
    try (var node = new Node(server.url() + "?user=clerk&currentSchema=tight")) {
      DurableQueue queue = node.queue(name, "");
      String message = catchThrowable(() -> queue.put("a")).getMessage();
      assertThat(message).contains("permission denied", "SELECT, INSERT, UPDATE and DELETE");

      sql("SET search_path TO tight; " + message.substring(message.indexOf("CREATE TABLE")));
      sql("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA tight TO clerk");

      queue.put("b");
      queue.consume(batches::add);
      assertThat(payloads(nextBatch())).containsExactly("b");
    }
  }
}
