package io.governor.core.pool;

import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.bulkhead.WaitSlots;
import io.governor.core.time.IdleVitals;
import io.governor.core.time.Scheduler;
import java.util.function.Supplier;

/** Pools with bulkheads of their own, on real time but with no timer. */
final class TestPools {
  private static final Scheduler NO_TIMER =
      new Scheduler() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public Alarm after(long delayNanos, Runnable task) {
          return () -> {};
        }
      };

  private TestPools() {}

  static Pool open(DatabaseRule rule, ConnectionSource source, Supplier<Borrower> request) {
    var bulkheads = new Bulkheads(new WaitSlots(0), NO_TIMER, new IdleVitals(), 1);
    return new Pool(rule, source, bulkheads.turnsAt(rule.bulkhead()), request, NO_TIMER);
  }

  static Borrower request() {
    return new Borrower(() -> null);
  }
}
