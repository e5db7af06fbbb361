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
 * It also comes now and then if the refused come straight back, since such users never stop asking
 * until they are allowed to wait.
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

    int asked;
    int started;
    int givenUp;

    /** Whether one was refused for want of a place to wait. */
    boolean outOfPlaces;

    /** How many more of the refused seem to come straight back than not. */
    int comeStraightBack;

    Period(long start) {
      this.start = start;
    }
  }

  private State state = State.CALM;
  private Period period = new Period(0);

  /** How often the resource is usually asked for, over the time that it has been in use. */
  private double usualPerNano;

  private double activeNanos;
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

  void tick(Resource resource, long elapsedNanos, long now) {
    int asked = 0;
    long waitNanos = 0;
    Use greediest = null;
    for (Use use : resource.uses) {
      Flow.Tally tally = use.flow.tally;
      asked += tally.asked;
      if (use.flow.heldBy == use) {
        period.excess += tally.asked - tally.started;
        period.started += tally.started;
        period.givenUp += tally.givenUp;
        if (use.overShare) {
          period.served += tally.started;
          period.comeStraightBack += use.flow.comesStraightBack ? tally.refused : -tally.refused;
          period.outOfPlaces |= tally.refused > tally.givenUp;
          waitNanos = Math.max(waitNanos, use.flow.longestWaitNanos(now));
          greediest = greediest == null || use.demand > greediest.demand ? use : greediest;
        }
      }
    }
    period.asked += asked;
    activeNanos =
        resource.uses.isEmpty()
            ? 0
            : Math.min(Shares.USUAL_NANOS, activeNanos + (double) elapsedNanos);
    usualPerNano +=
        (asked - usualPerNano * (double) elapsedNanos)
            / Math.max((double) elapsedNanos, activeNanos);
    if (period.outOfPlaces && !isShedding() && !isStalled(resource, now)) {
      shed(now);
    } else if (state == State.CALM) {
      boolean troubled = waitNanos > 2 * LONG_WAIT_NANOS;
      boolean watch = period.givenUp > 0 || (troubled && !isStalled(resource, now));
      enter(watch ? State.WATCHING : State.CALM, now);
    } else if (now - period.start >= PERIOD_NANOS) {
      double serviceNanos = greediest == null ? 0 : greediest.holding.nanos.value();
      boolean surges =
          period.asked > Chance.mostOf((1 + GROWTH) * usualPerNano * (double) (now - period.start));
      judge(
          resource,
          growthThatCounts(waitNanos, surges),
          (double) (now - period.start) >= serviceNanos,
          now);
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
  private void judge(Resource resource, double growth, boolean lastedARound, long now) {
    boolean firstLook = state == State.WATCHING;
    boolean grows =
        period.excess > growth * (period.served + 1) + Chance.spreadOf(period.started + 1)
            && (!firstLook || (lastedARound && !isStalled(resource, now)));
    // One impatient client in a hundred proves nothing.
    boolean overloaded = grows || period.givenUp > 1 + period.served / 100;
    boolean sound = lastedARound && period.excess <= GROWTH * period.served;
    if (state == State.REFILLING) {
      if (now - period.start >= 2 * LONG_WAIT_NANOS) {
        enter(State.PROBATION, now);
      }
    } else if (isShedding()) {
      boolean retry = period.comeStraightBack > 0 && now - sheddingSince > backoffNanos;
      if (overloaded || sound || retry) {
        enter(sound || retry ? State.REFILLING : State.SHEDDING, now);
      }
    } else if (overloaded) {
      shed(now);
    } else if (sound) {
      enter(State.CALM, now);
    }
  }

  /**
   * While everybody stays, a growing queue may be a stall, or users who wait for their answers, and
   * then it ends by itself. So only a surge counts, and the shorter the waits still are, the faster
   * its queue must grow.
   */
  private double growthThatCounts(long waitNanos, boolean surges) {
    double leeway =
        (double) (LONGEST_WAIT_NANOS - waitNanos) / (LONGEST_WAIT_NANOS - 2 * LONG_WAIT_NANOS);
    return state != State.WATCHING
        ? GROWTH
        : surges ? Math.max(GROWTH, leeway) : Double.POSITIVE_INFINITY;
  }

  void shed(long now) {
    if (isShedding()) {
      return;
    }
    backoffNanos = isCalm() ? 2 * LONG_WAIT_NANOS : Math.min(MOST_BACKOFF_NANOS, 4 * backoffNanos);
    sheddingSince = now;
    enter(State.SHEDDING, now);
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
