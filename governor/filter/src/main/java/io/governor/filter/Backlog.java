package io.governor.filter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.IntSupplier;

/**
 * The requests that queue for one of a container's threads, ahead of the filter. Thread-safe.
 *
 * <p>While there are any, each sample puts a marker into that queue. A request that gets a thread
 * while a marker still waits has waited at least as long. There are no more markers than samples.
 */
final class Backlog {
  /** A burst that the container works off sooner than this has done no harm. */
  private static final long LONG_NANOS = MILLISECONDS.toNanos(500);

  /** Growth is judged over this much time. */
  private static final long PERIOD_NANOS = LONG_NANOS / 2;

  private final Queue<Long> markers = new ConcurrentLinkedQueue<>();
  private final Executor executor;
  private final IntSupplier length;
  private long periodStart;
  private int lengthAtStart;
  private long servedAtStart;
  private boolean grewBefore;
  private boolean growing;

  Backlog(Executor executor, IntSupplier length, long now) {
    this.executor = executor;
    this.length = length;
    periodStart = now;
  }

  int length() {
    return length.getAsInt();
  }

  /** How long a request that gets a thread now has waited for it, at the least. */
  long lagNanos(long now) {
    Long oldest = markers.peek();
    return oldest == null ? 0 : Math.max(0, now - oldest);
  }

  /**
   * Tells whether the backlog is long, and grows by a tenth of what is served. That of a burst or a
   * stall shrinks, and that of users who wait for their answers stands.
   *
   * @param served how many requests have got a thread so far
   */
  synchronized boolean sample(long served, long now) {
    int waiting = length() - markers.size();
    if (waiting > 0) {
      mark(now);
    }
    if (now - periodStart >= PERIOD_NANOS) {
      // Samples are taken by arriving requests, so a period that took longer may have held a
      // stall. But slow requests that end in batches make every period long, so it counts if a
      // backlog that was already there grew in the period before, too.
      boolean grew = waiting - lengthAtStart > (served - servedAtStart) / 10;
      growing = grew && (grewBefore || now - periodStart < 2 * PERIOD_NANOS);
      grewBefore = grew && lengthAtStart > 0;
      periodStart = now;
      lengthAtStart = waiting;
      servedAtStart = served;
    }
    return growing && lagNanos(now) > LONG_NANOS;
  }

  private void mark(long now) {
    Long marker = now;
    markers.add(marker);
    try {
      executor.execute(() -> markers.remove(marker));
    } catch (RejectedExecutionException fullOrStopping) {
      markers.remove(marker);
    }
  }
}
