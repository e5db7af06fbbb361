package io.governor.tomcat.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Which task a worker takes next. That matters once requests come faster than the processors can
 * read them: in the order of arrival, every one of them would then be late. Thread-safe.
 *
 * <p>Urgent tasks go first. The others keep their order until the oldest is late. From then on the
 * newest and the oldest take turns, so that some clients are answered in time and none waits for
 * ever. A client that is answered keeps its connection, which makes its next request cheaper.
 *
 * <p>A connection or a stream has one task at a time, which bounds their number.
 */
final class TaskOrder {
  /** Longer than a usual pause of the collector, and much shorter than any client's patience. */
  static final long LATE_NANOS = MILLISECONDS.toNanos(100);

  private record Queued(Runnable task, long since) {}

  private final Deque<Runnable> urgent = new ArrayDeque<>();
  private final Deque<Queued> others = new ArrayDeque<>();
  private final LongSupplier clock;
  private boolean isTurnOfNewest;
  private volatile int size;

  TaskOrder(LongSupplier clock) {
    this.clock = clock;
  }

  int size() {
    return size;
  }

  /** Whether the oldest task is late. */
  synchronized boolean isBehind() {
    return !others.isEmpty() && clock.getAsLong() - others.getFirst().since > LATE_NANOS;
  }

  synchronized void add(Runnable task, boolean isUrgent) {
    if (isUrgent) {
      urgent.add(task);
    } else {
      others.add(new Queued(task, clock.getAsLong()));
    }
    size = urgent.size() + others.size();
  }

  synchronized @Nullable Runnable next() {
    Runnable next = urgent.poll();
    if (next == null && !others.isEmpty()) {
      boolean newest = isTurnOfNewest && isBehind();
      isTurnOfNewest = !newest;
      next = (newest ? others.removeLast() : others.removeFirst()).task;
    }
    size = urgent.size() + others.size();
    return next;
  }

  /** The oldest task had nothing left to do, so the next oldest has its turn. */
  synchronized void repeatTurnOfOldest() {
    isTurnOfNewest = false;
  }
}
