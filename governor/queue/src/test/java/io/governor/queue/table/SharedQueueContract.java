package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.DurableQueue;
import io.governor.testing.LocalServer;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a queue also promises on a database server. */
abstract class SharedQueueContract extends QueueContract {
  abstract LocalServer server();

  /** A query for the seconds of silence after which the server ends this transaction. */
  abstract String patienceQuery();

  @Test
  void acceptedItemOutlivesCrashOfTheDatabase() throws Exception {
    DurableQueue queue = queue("");
    queue.put("a");

    server().kill();
    server().start();

    queue.consume(batches::add);
    assertThat(payloads(nextBatch())).containsExactly("a");
  }

  @Test
  void frozenNodeWouldLoseTheLockButTheApplicationsConnectionIsAsItWas() throws Exception {
    Node node = node();
    node.pool.setMaximumPoolSize(1);
    Sql.Row<Long> seconds = row -> row.getLong(1);

    List<Long> during =
        new Transactions(name, () -> node.pool)
            .run(transaction -> transaction.query(patienceQuery(), List.of(), seconds));

    assertThat(during).containsExactly(10L);
    try (Connection connection = node.pool.getConnection()) {
      assertThat(new Sql(connection).query(patienceQuery(), List.of(), seconds))
          .doesNotContain(10L);
    }
  }
}
