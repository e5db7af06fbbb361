package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.learn.UsualTime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers of the Java API take the permits of a written {@code max} without the lock and
 * without reading the clock, which are most of a permit's cost.
 *
 * <p>While such callers have a bulkhead to themselves and nobody waits, its free permits are handed
 * out from one counter. The counter is closed before anything reads the bulkhead's load: at each
 * tick, at a reload, and when somebody asks under the lock. The permits that are out then become
 * part of that load, and go back under the lock. The next caller who is admitted under the lock
 * opens a new counter, so the flow's service time is still sampled once in each tick.
 *
 * <p>Any thread may call {@link #tryTake}. The other methods need the lock.
 */
final class LockFreePermits {
  /** For longer work the lock costs nothing that matters, and every hold is worth timing. */
  private static final long LONGEST_WORK_NANOS = MILLISECONDS.toNanos(1);

  private final Bulkheads owner;

  /** At most one for each bulkhead, by its name. */
  private final Map<String, Counter> open = new ConcurrentHashMap<>();

  LockFreePermits(Bulkheads owner) {
    this.owner = owner;
  }

  /** Returns what gives the permit back, or null if the caller must ask under the lock. */
  @Nullable Runnable tryTake(String bulkhead) {
    Counter counter = open.get(bulkhead);
    if (counter == null || !counter.tryTake()) {
      return null;
    }
    var givenBack = new AtomicBoolean();
    return () -> {
      if (!givenBack.getAndSet(true)) {
        counter.giveBack();
      }
    };
  }

  /** Opens a counter for those who follow this caller of the API, if that is safe. */
  void openAfter(Ticket ticket) {
    Flow flow = ticket.flow;
    BulkheadRule rule = ticket.bulkhead.rule;
    Resource permits = ticket.bulkhead.permits;
    UsualTime workNanos = flow.working.nanos;
    boolean needsOnlyPermits =
        rule.kind() == BulkheadRule.Kind.EXACT
            && !rule.name().equals(BulkheadRule.WORKERS)
            && flow.pools.isEmpty();
    boolean isAlone = permits.uses.size() == 1 && permits.reserves.isEmpty();
    boolean isCalm = flow.waiters.isEmpty() && permits.overload.isCalm();
    boolean isQuick = workNanos.isMeasured() && workNanos.value() < LONGEST_WORK_NANOS;
    int free = (int) (permits.capacity - permits.load);
    if (needsOnlyPermits && isAlone && isCalm && isQuick && free > 0) {
      open.put(rule.name(), new Counter(flow.permitsOf(ticket.bulkhead), free));
    }
  }

  void close(String bulkhead, long now) {
    Counter counter = open.remove(bulkhead);
    if (counter != null) {
      counter.close(now);
    }
  }

  void closeAll(long now) {
    open.keySet().forEach(bulkhead -> close(bulkhead, now));
  }

  /**
   * One thread may close it while others take and give back. All three change one number, so each
   * permit is either back before the close, or is counted by it and finds it closed.
   */
  private final class Counter {
    // The low half of the state counts the permits that are out, and the bits above all takes.
    private static final long ONE_TAKE = 1L << 32;
    private static final long TOO_MANY_TAKES = 1L << 61;
    private static final long CLOSED = 1L << 62;

    private final AtomicLong state = new AtomicLong();
    private final Use use;
    private final int permits;
    private long closedAt;

    Counter(Use use, int permits) {
      this.use = use;
      this.permits = permits;
    }

    boolean tryTake() {
      for (long seen; (seen = state.get()) < TOO_MANY_TAKES && (int) seen < permits; ) {
        if (state.compareAndSet(seen, seen + ONE_TAKE + 1)) {
          return true;
        }
      }
      return false;
    }

    void giveBack() {
      if (state.getAndDecrement() >= CLOSED) {
        owner.update(
            now -> {
              use.holding.end(closedAt, /* typical= */ false, now);
              use.flow.running--;
              use.charge(now);
            });
      }
    }

    void close(long now) {
      long last = state.getAndAdd(CLOSED);
      closedAt = now;
      int takes = (int) (last / ONE_TAKE);
      use.flow.tally.asked += takes;
      use.flow.tally.started += takes;
      for (int out = (int) last; out > 0; out--) {
        use.holding.take(now);
        use.flow.running++;
      }
      use.charge(now);
    }
  }
}
