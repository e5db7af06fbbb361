package io.governor.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** A container that serves two requests a millisecond, on a clock that the test moves. */
class BacklogTest {
  private static final long MILLI = 1_000_000;

  private final Queue<Runnable> queue = new ArrayDeque<>();
  private final Backlog backlog = new Backlog(queue::add, queue::size, 0);
  private int served;
  private long longestLagNanos;

  @Test
  void surgeIsNoticedWithinASecond() {
    assertThat(firstAlarm(millis -> 10, millis -> 2)).isBetween(500, 1000);
  }

  @Test
  void surgeOfSlowRequestsThatEndInBatchesIsNoticed() {
    assertThat(firstAlarm(millis -> 1, millis -> millis % 1000 == 0 ? 200 : 0))
        .isBetween(1000, 3000);
  }

  @Test
  void burstIsWorkedOffThoughItsLastRequestsWaitLong() {
    assertThat(firstAlarm(millis -> millis < 100 ? 30 : 1, millis -> 2)).isNegative();
    assertThat(longestLagNanos).isBetween(1300 * MILLI, 1450 * MILLI);
    assertThat(backlog.lagNanos(5000 * MILLI)).isZero();
  }

  @Test
  void stallIsWaitedOut() {
    assertThat(firstAlarm(millis -> 1, millis -> millis > 600 && millis < 2600 ? 0 : 2))
        .isNegative();
    assertThat(longestLagNanos).isGreaterThan(500 * MILLI);
  }

  @Test
  void burstThatGoesOnArrivingInAStallIsWaitedOut() {
    IntUnaryOperator burst = millis -> millis >= 1000 && millis < 1100 ? 5 : 0;

    assertThat(firstAlarm(burst, millis -> millis > 1000 && millis < 3000 ? 0 : 2)).isNegative();
  }

  @Test
  void queueThatStandsIsABusySite() {
    assertThat(firstAlarm(millis -> millis == 0 ? 1500 : 2, millis -> 2)).isNegative();
    assertThat(longestLagNanos).isBetween(700 * MILLI, 760 * MILLI);
  }

  /** Runs five seconds, and gives the millisecond at which an overload is reported, or -1. */
  private int firstAlarm(IntUnaryOperator arrivals, IntUnaryOperator capacity) {
    for (int millis = 0; millis < 5000; millis++) {
      for (int i = 0; i < arrivals.applyAsInt(millis); i++) {
        queue.add(() -> served++);
      }
      int before = served;
      while (served - before < capacity.applyAsInt(millis) && !queue.isEmpty()) {
        queue.remove().run();
      }
      if (served > before) {
        longestLagNanos = Math.max(longestLagNanos, backlog.lagNanos(millis * MILLI));
        if (millis % 10 == 0 && backlog.sample(served, millis * MILLI)) {
          return millis;
        }
      }
    }
    return -1;
  }
}
