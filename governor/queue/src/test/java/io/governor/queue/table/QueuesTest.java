package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.queue.DurableQueue;
import io.governor.queue.QueueException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** A queue's life on one node: start, outage, reload and close. */
final class QueuesTest extends QueueFixture {
  @Override
  String url() {
    return "jdbc:h2:mem:queues;DB_CLOSE_DELAY=-1";
  }

  @Test
  void databaseThatIsDownAtStartIsUsedOnceItIsUp() throws Exception {
    Node node = node();
    var up = new AtomicBoolean();
    node.database =
        source(
            () -> {
              if (!up.get()) {
                throw new SQLException("connection refused");
              }
              return node.pool.getConnection();
            });
    DurableQueue queue = node.queue(name, "");
    queue.consume(batches::add);
    assertThatThrownBy(() -> queue.offer("a"))
        .isInstanceOf(QueueException.class)
        .hasMessageContaining("connection refused");

    up.set(true);

    assertThat(queue.offer("b")).isTrue();
    assertThat(payloads(nextBatch())).containsExactly("b");
  }

  @Test
  void statisticsAreTrueRightAfterPutAndRightAfterStart() throws Exception {
    DurableQueue queue = queue("");
    for (int depth = 1; depth <= 3; depth++) {
      queue.put("a");
      assertThat(queue.statistics().depth()).isEqualTo(depth);
    }
    assertThat(queue("").statistics().depth()).isEqualTo(3);
  }

  @Test
  void metersAndReloadsDoNotWaitForHungDatabase() throws Exception {
    Node node = node();
    var asked = new Semaphore(0);
    var answer = new CompletableFuture<Boolean>();
    node.database =
        source(
            () -> {
              asked.release();
              answer.get();
              return node.pool.getConnection();
            });
    node.queue(name, "");
    asked.acquire();

    node.queue(name, "capacity = 5");

    assertThat(node.queues.statistics()).containsOnlyKeys(name);
    answer.complete(true);
  }

  @Test
  void reloadThatRaisesTheCapacityReleasesWaitingPuts() throws Exception {
    Node node = node();
    DurableQueue queue = node.queue(name, "capacity = 1");
    Future<?> put =
        threads.submit(
            () -> {
              queue.putAll(List.of("a", "b"));
              return null;
            });
    awaitCounts(queue, 1, 0);

    assertThat(node.queue(name, "capacity = 2")).isSameAs(queue);

    put.get();
    awaitCounts(queue, 2, 0);
  }

  @Test
  void queueThatLeavesTheConfRefusesAndResumesWhenItReturns() throws Exception {
    Node node = node();
    DurableQueue queue = node.queue(name, "");
    queue.consume(batches::add);

    node.adopt();
    assertThatThrownBy(() -> queue.put("a")).hasMessageContaining("the conf no longer has it");
    assertThatIllegalArgumentException().isThrownBy(() -> node.queues.get(name));

    node.queue(name, "");
    queue.put("b");
    assertThat(payloads(nextBatch())).containsExactly("b");
  }

  @Test
  void handlerRunsWithItsCallersClassLoaderAndNoThreadOutlivesClose() throws Exception {
    Node node = node();
    DurableQueue queue = node.queue(name, "");
    var seen = new CompletableFuture<ClassLoader>();
    try (var application = new URLClassLoader(new URL[0], getClass().getClassLoader())) {
      threads
          .submit(
              () -> {
                Thread.currentThread().setContextClassLoader(application);
                return queue.consume(
                    batch -> seen.complete(Thread.currentThread().getContextClassLoader()));
              })
          .get();
      queue.put("a");
      assertThat(seen.get()).isSameAs(application);
    }

    node.close();

    assertThat(Thread.getAllStackTraces().keySet()).noneMatch(t -> t.getName().endsWith(name));
  }

  @Test
  void whatCannotBeStoredIsRefusedWithTheReason() {
    DurableQueue queue = queue("");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.offer("x".repeat(65_537)))
        .withMessageContaining("at most 65536 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.offer("🛒".substring(1)))
        .withMessageContaining("surrogate");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.offer("x", Duration.ofSeconds(Long.MAX_VALUE)))
        .withMessageContaining("ten years");
  }

  private static DataSource source(Callable<Connection> connections) {
    return (DataSource)
        Proxy.newProxyInstance(
            DeliveryTest.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (self, method, args) ->
                method.getName().equals("equals") ? self == args[0] : connections.call());
  }
}
