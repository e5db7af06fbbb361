package io.governor.core.bulkhead;

/** One flow's use of one resource. Amounts are in the resource's own unit. */
class Use {
  final Flow flow;
  final Resource resource;
  final Holding holding;

  /** What one of the flow's requests is charged. */
  double weight = 1;

  /** What the flow is charged now. */
  double load;

  /** What the flow would use on average, if all its requests were let in. */
  double demand;

  /** The flow's part of all that the resource served in calm times, from 0 to 1. */
  double usualShare;

  /** The flow's claim on the resource, relative to other flows' claims. */
  double entitlement = 1;

  boolean overShare;

  Use(Flow flow, Resource resource, Holding holding) {
    this.flow = flow;
    this.resource = resource;
    this.holding = holding;
  }

  /** Brings the load up to date, after the holding or the weight has changed. */
  final void charge(long now) {
    double next = reckonLoad(now);
    resource.load += next - load;
    load = next;
  }

  double reckonLoad(long now) {
    return holding.count() * weight;
  }

  /** What the flow has used lately, on average. */
  double average() {
    return holding.average() * weight;
  }

  /**
   * What it uses, and what those that are kept out would use if each cost so many seconds of one
   * unit.
   */
  final double reckonDemand(double cost, long now) {
    double used =
        holding.isPredictable(now) ? average() : Math.max(average(), holding.count() * weight);
    return used
        + cost * flow.rates.keptOutPerSecond()
        + blocked() * Math.min(1, cost * 1e9 / Overload.LONG_WAIT_NANOS);
  }

  /** How much one request uses, times how long. Those that hang count for as long as they have. */
  double secondsPerRequest(long now) {
    return weight * holding.expectedNanos(now) / 1e9;
  }

  /** How many of its requests have started, and wait for the resource all the same. */
  int blocked() {
    return 0;
  }

  /**
   * Whether the flow has been held back for others so long that it would now lose requests which a
   * plain queue would serve. Short waits suit every client, and longer ones suit a queue that does
   * not grow.
   */
  boolean isOverdue(long now) {
    long waitNanos = flow.longestWaitNanos(now);
    return flow.waitsOnAuto()
        && !resource.overload.isShedding()
        && ((waitNanos > Overload.LONG_WAIT_NANOS
                && resource.queuedNanos < Overload.LONG_WAIT_NANOS)
            || (resource.overload.isCalm() && flow.isNearlyOverdue(now)));
  }

  /**
   * Whether this flow's clients have been set apart from others of the same paths, and all of them
   * together hold far more than is explained. Greedy ones do not count against the rest.
   */
  boolean pilesUpWithItsPaths(long now) {
    if (flow.contention.uses.size() == 1) {
      return false;
    }
    int count = 0;
    double explained = 0;
    for (Use ofPaths : flow.contention.uses) {
      Flow other = ofPaths.flow;
      Use use = other.findUseOf(resource);
      if (use != null && (other == flow || !other.outlier.isGreedy())) {
        count += use.holding.count();
        explained += use.holding.explained(now);
      }
    }
    return count > holding.count() && Holding.isFarMore(count, explained);
  }

  boolean hasWaiters() {
    return flow.heldBy == this && !flow.waiters.isEmpty();
  }

  /** Among flows that are over their shares, the one with the lowest of this goes first. */
  final double standing() {
    return (load + average()) / entitlement;
  }
}
