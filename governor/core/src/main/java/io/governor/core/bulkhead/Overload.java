package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.learn.Blame;
import org.jspecify.annotations.Nullable;

/**
 * The one test of whether a resource is overloaded.
 *
 * <p>Slow is not overloaded. A burst's queue shrinks again, the queue of users who wait for their
 * answers stands without growing, and a stall ends. A long queue that grows may still be any of
 * these, so the resource is then only <em>strained</em>: nobody is refused, but the newest waiter
 * is served first, since its client is the surest to be still there. It is <em>overloaded</em> once
 * clients give up, or the queue outgrows the time or the places that there are to wait.
 *
 * <p>An overload ends once hardly anybody is refused. But users who wait for their answers never
 * stop asking until they may wait. So if the refused are so few clients that the deep queue would
 * hold them all, it is tried now and then.
 */
final class Overload {
  /** With the answer itself, a wait this long is still under a second. */
  static final long LONG_WAIT_NANOS = MILLISECONDS.toNanos(500);

  /** Nobody likes to wait longer than this, but a stall or a busy site may take as long. */
  static final long LONGEST_WAIT_NANOS = SECONDS.toNanos(3);

  /** From this wait on, impatient clients leave. Strain and pressure also last at least so long. */
  private static final long STRAIN_NANOS = 2 * LONG_WAIT_NANOS;

  /** A resource that is asked for this part more or less than it has is just about enough. */
  private static final double MARGIN = 0.1;

  /** One impatient client in so many proves nothing. */
  private static final int FEW = 100;

  /** The longest that an overload lasts without a try at letting everybody wait. */
  private static final long MOST_BACKOFF_NANOS = SECONDS.toNanos(16);

  private enum State {
    CALM,
    STRAINED,
    SHEDDING,

    /** The deep queue fills again after an overload, which is no growth. */
    REFILLING
  }

  /** What has become of the requests that the resource holds back, since a period began. */
  private static final class Period {
    final long start;

    /** How many requests waited or ran in the whole server at the start. */
    final int open;

    /** How many more asked than started. */
    int excess;

    /** How many started, of the flows that are over their shares. */
    int started;

    int givenUp;

    /** The refusals, each divided by how often its client has been refused lately. */
    double refusedClients;

    Period(long start, int open) {
      this.start = start;
      this.open = open;
    }
  }

  /** The waiters of the flows that are over their shares, at one tick. */
  private static final class Queue {
    int length;
    long longestWaitNanos;
    double startsPerNano;

    /** How many hold the resource at once, of the flows that wait. */
    double holders;

    boolean outOfPlaces;

    /** How long one of the requests holds the resource, on average. */
    double roundNanos() {
      return startsPerNano > 0 ? holders / startsPerNano : 0;
    }
  }

  private State state = State.CALM;
  private long since;
  private Period period = new Period(0, 0);
  private long backoffNanos;
  private long firstGiveUpAt;
  private @Nullable Long lastGiveUpAt;
  private long pressureAt;
  private boolean pressure;

  boolean isCalm() {
    return state == State.CALM;
  }

  boolean isShedding() {
    return state == State.SHEDDING;
  }

  /** Whether degradation should act. It goes on while what it sheds would fill the resource. */
  boolean isUnderPressure() {
    return pressure;
  }

  /**
   * Judges the time since the last tick.
   *
   * @param open how many requests wait or run in the whole server
   * @param places how many can wait
   */
  void tick(Resource resource, int open, int places, long now) {
    Queue queue = count(resource, now);
    State next = isShedding() ? reconsider(queue, places, now) : judge(resource, queue, open, now);
    if (next != null) {
      enter(next, now);
      period = new Period(now, open);
    }
    // Chance fills a resource now and then, so only its demand keeps pressure on after an overload.
    double wanted =
        isShedding() ? Math.max(resource.demand, resource.load) : pressure ? resource.demand : 0;
    if (wanted >= (1 - MARGIN) * resource.capacity) {
      pressureAt = now;
      pressure = true;
    }
    pressure &= now - pressureAt < STRAIN_NANOS;
  }

  /** A flow that another resource sheds is now held back by this one. */
  void takeOver(long now) {
    if (state != State.REFILLING) {
      enter(State.SHEDDING, now);
    }
  }

  private Queue count(Resource resource, long now) {
    var queue = new Queue();
    int givenUp = 0;
    for (Use use : resource.uses) {
      Flow flow = use.flow;
      Flow.Tally tally = flow.tally;
      if (flow.heldBy == use) {
        period.excess += tally.asked - tally.started;
        givenUp += tally.givenUp;
        if (use.overShare) {
          period.started += tally.started;
          period.refusedClients += (double) tally.refused / flow.refusalsOfClient;
          queue.outOfPlaces |= tally.refused > tally.givenUp;
          queue.length += flow.waiters.size();
          queue.longestWaitNanos = Math.max(queue.longestWaitNanos, flow.longestWaitNanos(now));
          queue.startsPerNano += flow.rates.startedPerSecond() / 1e9;
          queue.holders += flow.rates.startedPerSecond() / 1e9 * use.holding.nanos.value();
        }
      }
    }
    period.givenUp += weigh(givenUp, now);
    return queue;
  }

  /** Clients that leave all at once, as when a proxy restarts, count as one. */
  private int weigh(int givenUp, long now) {
    if (givenUp == 0) {
      return 0;
    }
    boolean first = lastGiveUpAt == null || now - lastGiveUpAt > STRAIN_NANOS;
    firstGiveUpAt = first ? now : firstGiveUpAt;
    lastGiveUpAt = now;
    return first ? 1 : now - firstGiveUpAt < LONG_WAIT_NANOS / 2 ? 0 : givenUp;
  }

  /** The state in which a new period begins, or null if this one has not told enough yet. */
  private @Nullable State judge(Resource resource, Queue queue, int open, long now) {
    if (period.givenUp > 1 + period.started / FEW) {
      return State.SHEDDING;
    }
    if (isStalled(resource, now) && queue.longestWaitNanos < LONGEST_WAIT_NANOS) {
      // What a stall queues up is no growth, though it may have looked so at first.
      return period.givenUp > 0 ? null : backoffNanos == 0 ? State.CALM : state;
    }
    if (queue.outOfPlaces) {
      return State.SHEDDING;
    }
    double nanos = (double) (now - period.start);
    boolean lastedARound = nanos > LONG_WAIT_NANOS + queue.roundNanos();
    if (state == State.REFILLING) {
      return lastedARound ? State.STRAINED : null;
    }
    // Users who wait for their answers can move from one queue to another, but are never more.
    boolean grows =
        period.excess > MARGIN / 2 * period.started && 2 * (open - period.open) > period.excess;
    // While a backlog drains, some flows' queues grow though all that arrives would fit.
    if (!grows || resource.offered < (1 - MARGIN) * resource.capacity) {
      // Where few are served, it takes long to see a second one give up.
      boolean clear = period.givenUp == 0 || period.started > FEW / 5;
      return lastedARound && clear && now - since > STRAIN_NANOS ? State.CALM : null;
    }
    if (isCalm()) {
      boolean isLong =
          Math.min((double) queue.longestWaitNanos, resource.queuedNanos) > LONG_WAIT_NANOS
              && queue.length > queue.startsPerNano * STRAIN_NANOS;
      return isLong && period.excess > Chance.spreadOf(queue.length) / 2 ? State.STRAINED : null;
    }
    double soon = queue.length + period.excess * (LONGEST_WAIT_NANOS / nanos);
    boolean outgrows = soon > queue.startsPerNano * FairQueue.patienceAfter(queue.roundNanos());
    return lastedARound && outgrows && period.excess > Chance.spreadOf(period.started + 1)
        ? State.SHEDDING
        : null;
  }

  /** As {@link #judge}, during an overload. */
  private @Nullable State reconsider(Queue queue, int places, long now) {
    if ((double) (now - period.start)
        < Math.max(LONG_WAIT_NANOS / 2.0, FairQueue.PATIENT_ROUNDS * queue.roundNanos())) {
      return null;
    }
    if (period.excess <= MARGIN * period.started && period.givenUp == 0) {
      return State.STRAINED;
    }
    double clients = period.refusedClients * Blame.MEMORY_NANOS / (double) (now - period.start);
    double fitting =
        Math.min(places, queue.startsPerNano * (LONGEST_WAIT_NANOS + queue.roundNanos()));
    return clients < fitting && now - since > backoffNanos ? State.REFILLING : State.SHEDDING;
  }

  /** Whether most of the resource is held by requests that should long have finished. */
  private static boolean isStalled(Resource resource, long now) {
    double held = 0;
    double overdue = 0;
    for (Use use : resource.uses) {
      double own = use.holding.count() * (resource.kind == ResourceKind.POOL ? 1 : use.weight);
      held += own;
      overdue += own * use.holding.overdueShare(now);
    }
    return 2 * overdue > held;
  }

  private void enter(State next, long now) {
    if (next != state) {
      backoffNanos =
          switch (next) {
            case CALM -> 0;
            case STRAINED, REFILLING -> backoffNanos;
            case SHEDDING -> Math.max(STRAIN_NANOS, Math.min(MOST_BACKOFF_NANOS, 4 * backoffNanos));
          };
      state = next;
      since = now;
    }
  }
}
