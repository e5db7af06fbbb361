package io.governor.core.bulkhead;

import org.jspecify.annotations.Nullable;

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
            || (resource.overload.isCalm()
                && flow.isNearlyOverdue(now)
                && resource.queuedNanos < Overload.LONGEST_WAIT_NANOS));
  }

  /** The same use by the flow from which this one's clients were set apart, if they were. */
  @Nullable Use inOrdinaryFlow() {
    Flow ordinary = flow.ordinary;
    for (int i = 0; ordinary != null && i < ordinary.uses.size(); i++) {
      if (ordinary.uses.get(i).resource == resource) {
        return ordinary.uses.get(i);
      }
    }
    return null;
  }

  boolean hasWaiters() {
    return flow.heldBy == this && !flow.waiters.isEmpty();
  }

  /** Among flows that are over their shares, the one with the lowest of this goes first. */
  final double standing() {
    return (load + average()) / entitlement;
  }
}
