package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.queue.DurableQueue;
import io.governor.queue.Item;
import io.governor.queue.QueueException;
import io.governor.queue.SetAsideItem;
import io.governor.queue.Subscription;
import io.governor.testing.JavaProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What a queue promises on every database. */
abstract class QueueContract extends QueueFixture {
  @Test
  void itemsArriveInOrderInBatchesAndUnchanged() throws Exception {
    DurableQueue queue = queue("batch = 3");
    String largest = "é".repeat(DurableQueue.LARGEST_PAYLOAD_BYTES / 2);
    queue.putAll(List.of("", "订单 🛒", "'); DROP TABLE x; --\0\\", largest));
    queue.put("last");

    queue.consume(batches::add);

    assertThat(payloads(nextBatch())).containsExactly("", "订单 🛒", "'); DROP TABLE x; --\0\\");
    assertThat(payloads(nextBatch())).containsExactly(largest, "last");
  }

  @Test
  void capacityIsExactAcrossNodesThatStartTogether() throws Exception {
    var offers = new ArrayList<Callable<Boolean>>();
    for (int node = 0; node < 3; node++) {
      DurableQueue queue = queue("capacity = 25");
      offers.addAll(Collections.nCopies(20, () -> queue.offer("x")));
    }

    var accepted = new ArrayList<Boolean>();
    for (Future<Boolean> offer : threads.invokeAll(offers)) {
      accepted.add(offer.get());
    }

    assertThat(accepted).filteredOn(Boolean::booleanValue).hasSize(25);
  }

  @Test
  void putWaitsUntilAnotherNodeMakesRoom() throws Exception {
    DurableQueue queue = queue("capacity = 2");
    Future<?> put =
        threads.submit(
            () -> {
              queue.putAll(List.of("a", "b", "c"));
              return null;
            });
    awaitCounts(queue, 2, 0);
    assertThat(queue.offer("refused")).isFalse();
    assertThat(put).isNotDone();

    queue("capacity = 2").consume(batches::add);

    put.get();
    assertThat(payloads(nextBatch())).containsExactly("a", "b");
    assertThat(payloads(nextBatch())).containsExactly("c");
  }

  @Test
  void nodesShareTheItemsAndDeliverEachOnce() throws Exception {
    DurableQueue queue = queue("");
    for (int node = 0; node < 3; node++) {
      queue("batch = 50").consume(batches::add);
    }

    queue.putAll(numbers(0, 450));

    var delivered = new ArrayList<Item>();
    while (delivered.size() < 450) {
      delivered.addAll(nextBatch());
    }
    assertThat(payloads(delivered)).containsExactlyInAnyOrderElementsOf(numbers(0, 450));
    assertThat(delivered).extracting(Item::id).doesNotHaveDuplicates();
  }

  @Test
  void delayedItemLetsLaterOnesPassAndAgesOnlyOnceItIsDue() throws Exception {
    DurableQueue queue = queue("");
    queue.put("later", Duration.ofHours(1));
    queue.put("now");
    try (Subscription unused = queue.consume(batches::add)) {
      assertThat(payloads(nextBatch())).containsExactly("now");
    }
    awaitCounts(queue, 1, 0);
    assertThat(queue.statistics().oldestAge()).isZero();

    advance(Duration.ofMinutes(70));

    await().until(() -> queue.statistics().oldestAge().toMinutes() == 10);
    queue.consume(batches::add);
    assertThat(payloads(nextBatch())).containsExactly("later");
  }

  @Test
  void itemThatFallsDueBehindThoseAlreadyDeliveredIsStillFound() throws Exception {
    DurableQueue queue = queue("");
    queue.put("left behind", Duration.ofHours(1));
    queue.put("first");
    awaitCounts(queue, 2, 0);
    queue.consume(batches::add);
    assertThat(payloads(nextBatch())).containsExactly("first");
    awaitCounts(queue, 1, 0);

    advance(Duration.ofHours(2));

    assertThat(payloads(nextBatch())).containsExactly("left behind");
  }

  @Test
  void itemThatKeepsFailingIsSetAsideAloneAndCanBeRetriedOrDropped() throws Exception {
    DurableQueue queue = queue("attempts = 2, back-off = 1ms");
    var broken = new AtomicBoolean(true);
    queue.putAll(List.of("bad 1", "good", "bad 2"));
    queue.consume(
        batch -> {
          if (broken.get() && batch.stream().anyMatch(item -> item.payload().startsWith("bad"))) {
            throw new AssertionError("no such\nnumber");
          }
          batches.add(batch);
        });
    assertThat(payloads(nextBatch())).containsExactly("good");
    awaitCounts(queue, 0, 2);
    List<SetAsideItem> aside = queue.setAside(10);
    assertThat(aside).extracting(a -> a.item().payload()).containsExactly("bad 1", "bad 2");
    assertThat(aside.get(0).failure()).isEqualTo("java.lang.AssertionError: no such number");
    String first = aside.get(0).item().id();
    String second = aside.get(1).item().id();
    broken.set(false);

    assertThat(node().queue("another", "").drop(List.of(first))).isZero();
    assertThat(queue.retry(List.of(first, first, "订单", "a\0b"))).isEqualTo(1);
    assertThat(queue.drop(List.of(first, second))).isEqualTo(1);

    assertThat(nextBatch()).containsExactly(new Item(first, "bad 1", 1));
    awaitCounts(queue, 0, 0);
  }

  @Test
  void namesThatDifferInCaseAreDifferentQueues() throws Exception {
    queue("capacity = 1").put("lower");
    DurableQueue upper = node().queue(name.toUpperCase(Locale.ROOT), "capacity = 1");

    assertThat(upper.offer("upper")).isTrue();
    upper.consume(batches::add);
    assertThat(payloads(nextBatch())).containsExactly("upper");
  }

  @Test
  void countsAreRestoredAtStartAfterRowsWereDeletedByHand() throws Exception {
    queue("capacity = 1").put("a");
    sql("DELETE FROM governor_items WHERE queue = ?", name);

    assertThat(queue("capacity = 1").offer("b")).isTrue();
  }

  @Test
  void tableOfAnotherFormatIsLeftAlone() throws Exception {
    DurableQueue queue = queue("");
    queue.put("a");
    sql("UPDATE governor_queues SET format = 2 WHERE name = ?", name);

    assertThatThrownBy(() -> queue.offer("b"))
        .isInstanceOf(QueueException.class)
        .hasMessageContaining("has format 2, and this version reads format 1");
  }

  @Test
  void everyAcceptedItemOutlivesKillNineEvenInTheHandsOfItsHandler() throws Exception {
    String first;
    var command = new ArrayList<>(JavaProcess.QUICK_START);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(DoomedNode.class.getName(), url(), name));
    try (JavaProcess doomed = JavaProcess.start(command)) {
      first = doomed.awaitOutput("all accepted; handling (.{36})").group(1);
      doomed.kill();
    }
    advance(Duration.ofSeconds(30));

    queue("batch = 100").consume(batches::add);

    var delivered = new ArrayList<Item>();
    while (delivered.size() < DoomedNode.ITEMS) {
      delivered.addAll(nextBatch());
    }
    assertThat(payloads(delivered)).hasSameElementsAs(numbers(0, DoomedNode.ITEMS));
    assertThat(delivered).contains(new Item(first, "0", 2));
  }
}
