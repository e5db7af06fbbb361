package io.governor.core.bulkhead;

import java.util.function.ToDoubleFunction;

/**
 * Keeps slow flows from taking the last of a resource that quicker flows use.
 *
 * <p>A fair order of turns is not enough: what a slow request takes is gone for long, and quick
 * requests would wait that long for their turn. So a slow flow leaves the quicker ones their demand
 * and what chance adds to it. But it and the flows like it may always hold as much as they leave.
 */
final class Headroom {
  /** A flow is slow beside another if its requests hold the resource this many times as long. */
  private static final int SLOWER = 4;

  private Headroom() {}

  /**
   * Whether enough is left if the flow takes some more.
   *
   * @param held tells how much a flow holds now
   */
  static boolean isLeftBy(
      Use asker, double wanted, double free, ToDoubleFunction<Use> held, long now) {
    Resource resource = asker.resource;
    if (free - wanted >= resource.capacity / 2) {
      return true;
    }
    boolean predictable = asker.holding.isPredictable(now);
    if (predictable && isHarmless(asker, now)) {
      return true;
    }
    if (held.applyAsDouble(asker) == 0 && (!predictable || !asker.overShare)) {
      return true; // It needs one request at least, if only to show what it is like.
    }
    double askerNanos =
        predictable
            ? asker.holding.nanos.value()
            : 2 * SLOWER * Math.max(asker.holding.nanos.value(), asker.holding.ageNanos(now));
    double heldByAlike = held.applyAsDouble(asker);
    double leftToQuicker = free - wanted;
    double demand = 0;
    double variance = 0;
    double heaviest = 0;
    for (Use other : resource.uses) {
      double nanos = other.holding.knownNanos(now);
      if (other == asker || (predictable && nanos > SLOWER * askerNanos)) {
        continue;
      }
      if (nanos * SLOWER >= askerNanos) {
        heldByAlike += held.applyAsDouble(other);
      } else if (other.flow.priority.order <= asker.flow.priority.order
          && other.demand > 0
          && !(predictable && FairQueue.isShed(other.flow))) {
        leftToQuicker += held.applyAsDouble(other);
        demand += other.demand;
        variance += other.demand * other.weight;
        heaviest = Math.max(heaviest, other.weight);
      }
    }
    double needed = Math.max(heaviest, demand + Chance.spreadOf(variance) / 2);
    return demand == 0 || heldByAlike == 0 || leftToQuicker >= Math.min(needed, heldByAlike);
  }

  /**
   * Nobody minds waiting for a hold of a few milliseconds, and everybody minds one of several
   * seconds. In between, a flow is held back only if it is what makes the resource too small.
   */
  private static boolean isHarmless(Use asker, long now) {
    Resource resource = asker.resource;
    double nanos = asker.holding.nanos.value();
    return nanos < 2 * Bulkheads.TICK_NANOS
        || (nanos < Overload.LONGEST_WAIT_NANOS
            && (!asker.overShare
                || resource.demand <= resource.capacity
                || (resource.overload.isCalm() && asker.flow.isNearlyOverdue(now))));
  }
}
