package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.DurableQueue;
import io.governor.queue.Item;
import io.governor.queue.SetAsideItem;
import io.governor.queue.Subscription;
import io.governor.testing.Logged;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What does not depend on the kind of database: pace, leases and back-off. */
final class DeliveryTest extends QueueFixture {
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final AtomicInteger freeSlots = new AtomicInteger();
  private final Semaphore asked = new Semaphore(0);
  private final AtomicLong nanoTime = new AtomicLong();
  private final ThrottledLog setAsides = new ThrottledLog(nanoTime::get, name);

  @Override
  String url() {
    return "jdbc:h2:mem:delivery;DB_CLOSE_DELAY=-1";
  }

  @Test
  void pacedBatchIsAsLargeAsItsSlotsAndHoldsThemUntilTheHandlerEnds() throws Exception {
    DurableQueue queue = pacedQueue();
    queue.putAll(numbers(0, 5));
    freeSlots.set(2);
    queue.consume(
        batch -> {
          events.add("handle " + payloads(batch));
          if (batch.size() == 3) {
            throw new SQLException("sent, but the answer was lost");
          }
        });
    await().until(() -> events.size() == 2);

    freeSlots.set(10);

    await().until(() -> events.size() == 4);
    assertThat(events).containsExactly("handle [0, 1]", "finish 2", "handle [2, 3, 4]", "finish 3");
  }

  @Test
  void itemsThatWaitForSlotsGoBackUntriedWhenTheSubscriptionCloses() throws Exception {
    DurableQueue queue = pacedQueue();
    queue.put("a");
    try (Subscription unused = queue.consume(batches::add)) {
      asked.acquire();
    }

    queue("").consume(batches::add);

    assertThat(nextBatch()).extracting(Item::attempt).containsExactly(1);
  }

  @Test
  void slowHandlerKeepsItsItemPastTheLease() throws Exception {
    DurableQueue queue = queue("lease = 1s");
    var finish = new Semaphore(0);
    queue.put("slow");
    queue.consume(
        batch -> {
          batches.add(batch);
          finish.acquire();
        });
    nextBatch();
    long firstEnd = dueMillis();

    await().until(() -> dueMillis() > firstEnd);

    finish.release();
    awaitCounts(queue, 0, 0);
  }

  @Test
  void nodeThatLostItsLeaseCannotSettleTheItem() throws Exception {
    QueueTable table = table("");
    table.add(List.of(new PendingItem("a", Duration.ZERO)));
    List<Item> stale = table.claim();
    assertThat(table.claim()).isEmpty();
    advance(table, Duration.ofSeconds(30));
    List<Item> current = table.claim();

    table.complete(stale);
    assertThat(table.snapshot().statistics().depth()).isEqualTo(1);
    table.complete(current);
    assertThat(table.snapshot().statistics().depth()).isZero();
  }

  @Test
  void failedItemRestsTwiceAsLongEachTime() throws Exception {
    QueueTable table = table("back-off = 10m");
    table.add(List.of(new PendingItem("a", Duration.ZERO)));
    table.fail(table.claim(), "first");
    advance(table, Duration.ofMinutes(10));
    table.fail(table.claim(), "second");

    advance(table, Duration.ofMinutes(19));
    assertThat(table.claim()).isEmpty();
    advance(table, Duration.ofMinutes(1));
    assertThat(table.claim()).extracting(Item::attempt).containsExactly(3);
  }

  @Test
  void itemThatKillsItsNodeEachTimeIsSetAside() throws Exception {
    QueueTable table = table("attempts = 2");
    table.add(List.of(new PendingItem("fatal", Duration.ZERO)));
    for (int crash = 0; crash < 2; crash++) {
      assertThat(table.claim()).hasSize(1);
      advance(table, Duration.ofSeconds(30));
    }
    table.add(List.of(new PendingItem("harmless", Duration.ZERO)));

    try (var log = new Logged(name)) {
      assertThat(payloads(table.claim())).containsExactly("harmless");
      assertThat(log.lines()).singleElement().asString().contains("the node stopped");
    }
    assertThat(table.listSetAside(10))
        .extracting(SetAsideItem::failure)
        .containsExactly("the node stopped before its handler returned");
  }

  @Test
  void firstItemSetAsideIsLoggedAtOnceAndThoseThatFollowTogether() throws Exception {
    QueueTable table = table("attempts = 2");
    table.add(numbers(0, 3).stream().map(n -> new PendingItem(n, Duration.ZERO)).toList());
    try (var log = new Logged(name)) {
      List<Item> items = table.claim();
      table.fail(items, "first");
      advance(table, Duration.ofMinutes(1));
      items.forEach(item -> table.fail(table.claim(), "no such number"));
      assertThat(log.lines())
          .singleElement()
          .asString()
          .contains(items.get(0).id(), "no such number");

      nanoTime.addAndGet(Duration.ofSeconds(10).toNanos());
      setAsides.catchUp();
      assertThat(log.lines()).hasSize(2).last().asString().contains("2 times");
    }
  }

  private DurableQueue pacedQueue() {
    Node node = node();
    node.pace =
        most -> {
          asked.release();
          int count = Math.min(most, freeSlots.getAndUpdate(free -> Math.max(0, free - most)));
          return new Granted(count, 1_000_000, events);
        };
    return node.queue(name, "pace = vendor, back-off = 1h");
  }

  private record Granted(int count, long retryAfterNanos, List<String> events)
      implements Pace.Slots {
    @Override
    public void finish(int used) {
      events.add("finish " + used);
    }
  }

  /** With the snapshot that a poller would have taken in that time. */
  private void advance(QueueTable table, Duration by) throws SQLException {
    advance(by);
    table.snapshot();
  }

  private QueueTable table(String settings) {
    var binding = new Binding(Node.rule(name, settings), node().pool, null, true);
    return new QueueTable(name, () -> binding, setAsides);
  }
}
