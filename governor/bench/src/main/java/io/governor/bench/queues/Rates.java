package io.governor.bench.queues;

import io.governor.queue.DurableQueue;
import io.governor.queue.Subscription;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Items a second, into and out of a queue that starts empty. */
final class Rates {
  /** As long as a text message. */
  private static final String PAYLOAD = "x".repeat(160);

  private static final int PATIENCE_MINUTES = 30;

  private final DurableQueue queue;
  private final Duration length;
  private int added;

  Rates(DurableQueue queue, Duration length) {
    this.queue = queue;
    this.length = length;
  }

  double ofFilling(int items) throws InterruptedException {
    long start = System.nanoTime();
    for (int left = items; left > 0; left -= 10_000) {
      queue.putAll(Collections.nCopies(Math.min(left, 10_000), PAYLOAD));
    }
    added += items;
    return perSecond(items, start);
  }

  double ofPuts(int callers) throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    Callable<Integer> caller =
        () -> {
          int puts = 0;
          for (; System.nanoTime() - start < length.toNanos(); puts++) {
            queue.put(PAYLOAD);
          }
          return puts;
        };
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    try {
      int puts = 0;
      for (Future<Integer> each : threads.invokeAll(Collections.nCopies(callers, caller))) {
        puts += each.get();
      }
      added += puts;
      return perSecond(puts, start);
    } finally {
      threads.shutdown();
    }
  }

  /** Of the whole backlog, since what has been delivered can slow down the rest. */
  double ofDraining() throws InterruptedException {
    var left = new CountDownLatch(added);
    long start = System.nanoTime();
    try (Subscription unused = queue.consume(batch -> batch.forEach(item -> left.countDown()))) {
      if (!left.await(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
        throw new IllegalStateException(left.getCount() + " items were not delivered");
      }
      return perSecond(added, start);
    }
  }

  private static double perSecond(long items, long startNanos) {
    return items * 1e9 / (System.nanoTime() - startNanos);
  }
}
