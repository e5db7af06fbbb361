package io.governor.core.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CombiningLockTest {
  private final CombiningLock lock = new CombiningLock();
  private int count;

  @Test
  void everyChangeIsMadeOnceAndAlone() throws Exception {
    Callable<List<Integer>> counter =
        () -> IntStream.range(0, 5000).mapToObj(i -> lock.compute(() -> count++)).toList();
    ExecutorService threads = Executors.newCachedThreadPool();
    var seen = new boolean[16 * 5000];
    try {
      for (var results : threads.invokeAll(Collections.nCopies(16, counter))) {
        results.get().forEach(number -> seen[number] = true);
      }
    } finally {
      threads.shutdown();
    }

    assertThat(seen).containsOnly(true);
  }

  @Test
  void holderMakesAWaitersChange() throws Exception {
    assertThat(whileHeld(Thread::currentThread).get()).isSameAs(Thread.currentThread());
  }

  @Test
  void failureGoesToTheThreadThatAskedAndFreesTheLock() {
    FutureTask<Integer> failing = whileHeld(() -> Integer.parseInt("many"));

    assertThatThrownBy(failing::get).hasCauseInstanceOf(NumberFormatException.class);
    assertThat(lock.compute(() -> "free")).isEqualTo("free");
  }

  @Test
  void workForAfterwardsFindsTheLockFree() {
    var seen = new AtomicInteger();
    lock.compute(
        () -> {
          lock.runAfterwards(() -> seen.set(lock.compute(() -> count)));
          return ++count;
        });

    assertThat(seen).hasValue(1);
  }

  /** Has another thread ask for the change while this one holds the lock. */
  private <T> FutureTask<T> whileHeld(Supplier<T> change) {
    var asking = new FutureTask<>(() -> lock.compute(change));
    return lock.compute(
        () -> {
          var waiter = new Thread(asking);
          waiter.start();
          while (waiter.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
          return asking;
        });
  }
}
