package io.governor.core.bulkhead;

import java.util.ArrayList;
import java.util.List;

/** Something that requests need, of which there is only so much. */
class Resource {
  /**
   * A flow that is charged less than this part of an estimated capacity is not what exhausts it.
   */
  static final double NEGLIGIBLE = 1.0 / 32;

  final ResourceKind kind;
  final String name;
  final Overload overload = new Overload();

  /** Those of the flows that have asked or run lately. */
  final List<Use> uses = new ArrayList<>();

  final List<Quota> reserves = new ArrayList<>();
  double capacity = Double.POSITIVE_INFINITY;
  double load;

  /** The sum of the flows' demands. */
  double demand;

  /** What the requests that arrive would use. Unlike the demand, it leaves out a backlog. */
  double offered;

  /** How long a newcomer would wait in a plain queue of all who wait for it. */
  double queuedNanos;

  /** How many were refused for want of it, over about the last second. */
  double refusedLately;

  Resource(ResourceKind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** Whether one more request of the flow may start. */
  final boolean hasRoomFor(Use use, long now) {
    if (use.weight == 0 || (kind.isEstimated && use.load + use.weight < capacity * NEGLIGIBLE)) {
      return true;
    }
    // What is overbooked waits at the borrow, which a written wait or queue may not allow.
    double most =
        use.flow.waitsOnAuto() ? mostLoad(use, now) : Math.min(mostLoad(use, now), capacity - 0.5);
    if (use.flow.hasUnusedReserve() && use.flow.mayUseReserveIn(this)) {
      return load < most;
    }
    double free = capacity - withheld() - load;
    return load + withheld() < most
        && Headroom.isLeftBy(use, use.weight, free, other -> other.load, now);
  }

  /** Whether slow flows must leave some of it to quick ones. */
  boolean keepsHeadroom() {
    return true;
  }

  /** No request starts at this load or above. */
  double mostLoad(Use use, long now) {
    return capacity;
  }

  /** What one request of the flow is charged, as things stand. */
  double weightOf(Use use, long now) {
    return 1;
  }

  /** A resource whose capacity is not fixed adjusts it here. */
  void adjustCapacity(long now) {}

  /** The reserves that are not in use. */
  final int withheld() {
    int withheld = 0;
    for (int i = 0; i < reserves.size(); i++) {
      withheld += reserves.get(i).unused();
    }
    return withheld;
  }

  /** Brings its figures up to date. The two counts are those of {@link Overload#tick}. */
  final void tick(int open, int places, long elapsedNanos, long now) {
    load = 0; // Summed afresh, so that rounding errors cannot add up.
    demand = 0;
    offered = 0;
    double used = 0;
    double started = 0;
    for (Use use : uses) {
      use.weight = weightOf(use, now);
      use.load = use.reckonLoad(now);
      load += use.load;
      used += use.average();
      started += use.flow.rates.startedPerSecond();
    }
    double queued = 0;
    for (Use use : uses) {
      // Until one of a flow's requests has started, they are taken to cost what others do.
      double own = use.secondsPerRequest(now);
      double cost =
          own > 0 || use.holding.nanos.isMeasured() || started == 0 ? own : used / started;
      use.demand = use.reckonDemand(cost, now);
      demand += use.demand;
      offered += cost * use.flow.rates.askedPerSecond();
      queued += cost * (use.blocked() + (use.hasWaiters() ? use.flow.waiters.size() : 0));
    }
    queuedNanos = 1e9 * queued / capacity;
    refusedLately *= Math.exp(-elapsedNanos / 1e9);
    Shares.divide(this, elapsedNanos);
    overload.tick(this, open, places, now);
    adjustCapacity(now);
  }
}
