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

  /** What the flow is known to want now, whatever the averages say. */
  double leastDemand() {
    return 0;
  }

  boolean hasWaiters() {
    return flow.heldBy == this && !flow.waiters.isEmpty();
  }

  /** Among flows that are over their shares, the one with the lowest of this goes first. */
  final double standing() {
    return (load + average()) / entitlement;
  }
}
