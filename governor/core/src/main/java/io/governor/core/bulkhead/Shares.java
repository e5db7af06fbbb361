package io.governor.core.bulkhead;

import io.governor.core.learn.Outlier;

/**
 * Finds the flows that ask for more than their share of a resource, by weighted max-min fairness.
 * Higher priorities are served first. Within one, a flow that asks for less than its share leaves
 * the rest to the others.
 *
 * <p>Half of the entitlements are equal, and half follow what each flow used in calm times. So a
 * crawler gains little by looking like many flows.
 */
final class Shares {
  /** A flow's usual share is its mean over about this much calm time. */
  static final double USUAL_NANOS = 5e9;

  /** Busy and slow clients are few, so their flow gets this part of another's equal entitlement. */
  private static final double OUTLIERS_PART = 0.25;

  /** Chance seldom makes so many of a modest flow's requests wait at once. */
  private static final int BACKLOG = 8;

  private Shares() {}

  private static int modestFirst(Use one, Use other) {
    int order = one.flow.priority.order - other.flow.priority.order;
    return order != 0
        ? order
        : Double.compare(one.demand / one.entitlement, other.demand / other.entitlement);
  }

  /** Divides what the resource has in fact been serving. */
  static void divide(Resource resource, long elapsedNanos) {
    double served = 0;
    int flows = 0;
    for (Use use : resource.uses) {
      served += use.average();
      flows += use.demand > 0 ? 1 : 0;
    }
    boolean calm = resource.overload.isCalm() && resource.demand < resource.capacity;
    double[] entitled = new double[Priority.values().length];
    for (Use use : resource.uses) {
      // What slow clients take before they are a burden gives them no claim to it.
      if (calm && served > 0 && use.flow.outlier.kind() != Outlier.Kind.SLOW) {
        use.usualShare +=
            (use.average() / served - use.usualShare) * Math.min(1, elapsedNanos / USUAL_NANOS);
      }
      double part = use.flow.outlier.isGreedy() ? OUTLIERS_PART : 1;
      use.entitlement = part / Math.max(1, flows) + use.usualShare;
      entitled[use.flow.priority.order] += use.entitlement;
    }
    if (calm && resource.demand < resource.capacity / 2) {
      resource.uses.forEach(use -> use.overShare = false);
      return;
    }
    resource.uses.sort(Shares::modestFirst);
    double left = served;
    for (Use use : resource.uses) {
      double share = left * use.entitlement / entitled[use.flow.priority.order];
      Flow flow = use.flow;
      double certain = use.demand * flow.rates.certainty();
      // A flow has the benefit of the doubt unless it is seen to get clearly less than it asks for.
      boolean backsUp =
          flow.waiters.size() >= BACKLOG || (use.overShare && flow.rates.isFallingBehind());
      // One request of a rare flow is no excess, unless there are very many such flows.
      boolean single =
          flow.waitsOnAuto()
              && use.load + flow.waiters.size() * use.weight <= use.weight
              && BACKLOG * use.entitlement * resource.capacity >= use.weight;
      use.overShare = backsUp ? use.demand > share : certain > share && !single;
      left -= Math.min(use.demand, share);
      entitled[use.flow.priority.order] -= use.entitlement;
    }
  }
}
