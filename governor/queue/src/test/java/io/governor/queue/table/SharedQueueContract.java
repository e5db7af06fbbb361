package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.DurableQueue;
import io.governor.testing.LocalServer;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a queue also promises on a database server. */
abstract class SharedQueueContract extends QueueContract {
  private final LocalServer server;
  private final String url;
  private final String idleTimeoutQuery;

  /** The query gives the seconds of silence after which the server ends the transaction. */
  SharedQueueContract(LocalServer server, String url, String user, String idleTimeoutQuery) {
    this.server = server;
    this.url = url + "?user=" + user;
    this.idleTimeoutQuery = idleTimeoutQuery;
  }

  @Override
  String url() {
    return url;
  }

  @Test
  void acceptedItemOutlivesCrashOfTheDatabase() throws Exception {
    DurableQueue queue = queue("");
    queue.put("a");

    server.kill();
    server.start();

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
            .run(transaction -> transaction.query(idleTimeoutQuery, List.of(), seconds));

    assertThat(during).containsExactly(10L);
    try (Connection connection = node.pool.getConnection()) {
      assertThat(new Sql(connection).query(idleTimeoutQuery, List.of(), seconds))
          .doesNotContain(10L);
    }
  }
}
