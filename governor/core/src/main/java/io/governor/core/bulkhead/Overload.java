package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * The one test of whether a resource is overloaded.
 *
 * <p>Slow is not overloaded. A burst's queue shrinks again, the queue of users who wait for their
 * answers stands without growing, and a stall ends. But a long queue that grows while it is being
 * served, or whose requests are given up, only makes everybody late.
 *
 * <p>An overload ends on probation: nobody is refused, and the newest waiter is served first, so
 * that latency stays low if the queue grows again. Probation comes once hardly anybody is refused.
 * It also comes now and then regardless, since users who come straight back after a refusal never
 * stop asking until they are allowed to wait.
 */
final class Overload {
  /** With the answer itself, a wait this long is still under a second. */
  static final long LONG_WAIT_NANOS = MILLISECONDS.toNanos(500);

  /** Nobody likes to wait longer than this, but a stall or a busy site may take as long. */
  static final long LONGEST_WAIT_NANOS = SECONDS.toNanos(3);

  /** Pressure outlasts its last sign by this long, so that it does not flap. */
  private static final long PRESSURE_NANOS = SECONDS.toNanos(1);

  /** A queue is judged by at least this much time. */
  private static final long PERIOD_NANOS = LONG_WAIT_NANOS / 2;

  /** A queue grows if it gains this part of what it serves, beyond what chance explains. */
  private static final double GROWTH = 0.1;

  /** The longest that an overload goes without a probation. */
  private static final long MOST_BACKOFF_NANOS = SECONDS.toNanos(16);

  private enum State {
    CALM,
    /** The queue is long. */
    WATCHING,
    SHEDDING,
    /** The first part of a probation, in which the queue fills and so cannot be judged. */
    REFILLING,
    PROBATION
  }

  /** What has become of the requests that the resource holds back, since a period began. */
  private static final class Period {
    final long start;

    /** How many more asked than started. */
    int excess;

    /** How many started, of the flows that are over their shares. */
    int served;

    int started;
    int givenUp;
    boolean refused;

    Period(long start) {
      this.start = start;
    }
  }

  private State state = State.CALM;
  private Period period = new Period(0);
  private long sheddingSince;
  private long backoffNanos;
  private long pressureAt;
  private boolean pressure;

  boolean isCalm() {
    return state == State.CALM || state == State.WATCHING;
  }

  boolean isShedding() {
    return state == State.SHEDDING;
  }

  /** Whether degradation should act. It goes on while what it sheds would fill the resource. */
  boolean isUnderPressure() {
    return pressure;
  }

  void tick(Resource resource, long now) {
    long waitNanos = 0;
    Use greediest = null;
    for (Use use : resource.uses) {
      Flow.Tally tally = use.flow.tally;
      if (use.flow.heldBy == use) {
        period.excess += tally.asked - tally.started;
        period.started += tally.started;
        period.givenUp += tally.givenUp;
        if (use.overShare) {
          period.served += tally.started;
          period.refused |= tally.refused > 0;
          waitNanos = Math.max(waitNanos, use.flow.longestWaitNanos(now));
          greediest = greediest == null || use.demand > greediest.demand ? use : greediest;
        }
      }
    }
    if (state == State.CALM) {
      boolean troubled = period.refused || waitNanos > 2 * LONG_WAIT_NANOS;
      boolean watch = period.givenUp > 0 || (troubled && !isStalled(resource, now));
      enter(watch ? State.WATCHING : State.CALM, now);
    } else if (now - period.start >= PERIOD_NANOS) {
      double serviceNanos = greediest == null ? 0 : greediest.holding.nanos.value();
      judge(resource, waitNanos, (double) (now - period.start) >= serviceNanos, now);
    }
    if (Math.max(resource.demand, resource.load) >= (1 - GROWTH) * resource.capacity
        && (pressure || isShedding())) {
      pressureAt = now;
      pressure = true;
    }
    pressure &= now - pressureAt < PRESSURE_NANOS;
  }

  /**
   * Decides if the period is enough to tell.
   *
   * @param lastedARound whether it has lasted as long as a request does
   */
  private void judge(Resource resource, long waitNanos, boolean lastedARound, long now) {
    boolean firstLook = state == State.WATCHING;
    // While everybody stays, growth may be that of users who wait for their answers, which ends by
    // itself. So the shorter the wait still is, the faster the queue must grow.
    double leeway =
        (double) (LONGEST_WAIT_NANOS - waitNanos) / (LONGEST_WAIT_NANOS - 2 * LONG_WAIT_NANOS);
    double growth = firstLook && !period.refused ? Math.max(GROWTH, leeway) : GROWTH;
    boolean grows =
        period.excess > growth * period.served + Chance.spreadOf(period.started + 1)
            && (!firstLook || (lastedARound && !isStalled(resource, now)));
    // One impatient client in a hundred proves nothing.
    boolean overloaded = grows || period.givenUp > 1 + period.served / 100;
    boolean sound = lastedARound && period.excess <= GROWTH * period.served;
    if (state == State.REFILLING && !period.refused) {
      if (now - period.start >= 2 * LONG_WAIT_NANOS) {
        enter(State.PROBATION, now);
      }
    } else if (isShedding()) {
      if (overloaded || sound || now - sheddingSince > backoffNanos) {
        enter(sound || now - sheddingSince > backoffNanos ? State.REFILLING : State.SHEDDING, now);
      }
    } else if (overloaded || state == State.REFILLING) {
      backoffNanos =
          Math.min(MOST_BACKOFF_NANOS, firstLook ? 2 * LONG_WAIT_NANOS : 4 * backoffNanos);
      sheddingSince = now;
      enter(State.SHEDDING, now);
    } else if (sound) {
      enter(State.CALM, now);
    }
  }

  /** Whether most of the resource is held by requests that should long have finished. */
  private static boolean isStalled(Resource resource, long now) {
    double overdue = 0;
    for (Use use : resource.uses) {
      overdue += use.load * use.holding.overdueShare(now);
    }
    return 2 * overdue > resource.load;
  }

  private void enter(State next, long now) {
    state = next;
    period = new Period(now);
  }
}
