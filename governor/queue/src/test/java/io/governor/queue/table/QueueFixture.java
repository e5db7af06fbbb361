package io.governor.queue.table;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.DurableQueue;
import io.governor.queue.Item;
import io.governor.queue.QueueStatistics;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Nodes on one database, and a queue name that no other test uses. */
@Timeout(90)
abstract class QueueFixture {
  final String name = "q-" + UUID.randomUUID();
  final BlockingQueue<List<Item>> batches = new LinkedBlockingQueue<>();
  final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Node> nodes = new ArrayList<>();

  /** A JDBC URL that includes the account. */
  abstract String url();

  @AfterEach
  void stopNodes() {
    nodes.forEach(Node::close);
    threads.shutdownNow();
  }

  Node node() {
    var node = new Node(url());
    nodes.add(node);
    return node;
  }

  DurableQueue queue(String settings) {
    return node().queue(name, settings);
  }

  List<Item> nextBatch() throws InterruptedException {
    List<Item> batch = batches.poll(30, SECONDS);
    assertThat(batch).as("the next batch").isNotNull();
    return batch;
  }

  /** Moves the clock as this queue sees it, by making all its items that much older. */
  void advance(Duration time) throws SQLException {
    sql(
        "UPDATE governor_items SET due_millis = due_millis - ?, ready_millis = ready_millis - ?"
            + " WHERE queue = ? AND failure IS NULL",
        time.toMillis(),
        time.toMillis(),
        name);
  }

  /** When the queue's first item can next be claimed. */
  long dueMillis() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url())) {
      String query = "SELECT MIN(due_millis) FROM governor_items WHERE queue = ?";
      return new Sql(connection).query(query, List.of(name), row -> row.getLong(1)).get(0);
    }
  }

  void sql(String text, Object... arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url())) {
      new Sql(connection).update(text, arguments);
    }
  }

  static void awaitCounts(DurableQueue queue, long depth, long setAside) {
    await()
        .untilAsserted(
            () ->
                assertThat(queue.statistics())
                    .extracting(QueueStatistics::depth, QueueStatistics::setAside)
                    .containsExactly(depth, setAside));
  }

  static ConditionFactory await() {
    return Awaitility.await().atMost(30, SECONDS).pollInterval(Duration.ofMillis(10));
  }

  static List<String> payloads(List<Item> items) {
    return items.stream().map(Item::payload).toList();
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toList();
  }
}
