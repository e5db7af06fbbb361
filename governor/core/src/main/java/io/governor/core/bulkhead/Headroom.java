package io.governor.core.bulkhead;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Keeps slow flows from taking the last of a resource that quicker flows use.
 *
 * <p>A fair order of turns is not enough: what a slow request takes is gone for long, and quick
 * requests would wait that long for their turn. So a slow flow leaves the quicker ones their demand
 * and what chance adds to it. But it and the flows like it may always hold their fair share beside
 * those.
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
    if (free - wanted >= asker.resource.capacity / 2) {
      return true;
    }
    Holding holding = asker.holding;
    boolean predictable = holding.isPredictable(now);
    // An unpredictable flow needs one request to show what it is like.
    if (predictable ? isHarmless(asker, now) : held.applyAsDouble(asker) == 0) {
      return true;
    }
    // Until it has shown otherwise, it is taken to be slow beside all that are no slower than it.
    double askerNanos =
        predictable
            ? holding.nanos.value()
            : 2 * SLOWER * Math.max(holding.nanos.value(), holding.ageNanos(now));
    double heldByAlike = held.applyAsDouble(asker);
    double entitledAlike = asker.entitlement;
    var quicker = new ArrayList<Use>();
    for (Use other : asker.resource.uses) {
      double nanos = other.holding.knownNanos(now);
      if (other == asker || (predictable && nanos > SLOWER * askerNanos)) {
        continue;
      }
      if (nanos * SLOWER >= askerNanos) {
        heldByAlike += held.applyAsDouble(other);
        entitledAlike += held.applyAsDouble(other) > 0 ? other.entitlement : 0;
      } else if (isOwed(other, asker, now)) {
        quicker.add(other);
      }
    }
    // What a quicker flow must leave to still quicker ones is not for this one either.
    if (asker.overShare && quicker.stream().anyMatch(Use::hasWaiters)) {
      return false;
    }
    double entitled = quicker.stream().mapToDouble(use -> use.entitlement).sum();
    double most = heldByAlike * Math.max(1, entitled / entitledAlike);
    return heldByAlike == 0 || isEnoughFor(quicker, free - wanted, most, held);
  }

  /** The quickest flow needs room, and so do the two quickest together, and so on. */
  private static boolean isEnoughFor(
      List<Use> quicker, double free, double most, ToDoubleFunction<Use> held) {
    quicker.sort(comparingDouble(use -> use.holding.nanos.value()));
    double left = free;
    double demand = 0;
    double variance = 0;
    for (Use use : quicker) {
      left += held.applyAsDouble(use);
      demand += use.demand;
      variance += use.demand * use.weight;
      if (left < Math.min(most, Math.max(use.weight, demand + Chance.spreadOf(variance) / 2))) {
        return false;
      }
    }
    return true;
  }

  /** Room is left for a quicker flow only if it would also go first in the queue. */
  private static boolean isOwed(Use quicker, Use by, long now) {
    return quicker.flow.hasAskedLately(now)
        && !by.flow.priority.isAbove(quicker.flow.priority)
        && (!quicker.overShare || !by.overShare || quicker.standing() < by.standing());
  }

  /**
   * Nobody minds waiting for a hold of a few milliseconds, and everybody minds one of several
   * seconds. In between, a flow is held back only if it is what makes the resource too small.
   */
  private static boolean isHarmless(Use asker, long now) {
    Resource resource = asker.resource;
    double nanos = asker.holding.nanos.value();
    // The latest holds show a slowdown sooner than the flow's average use does.
    double latestDemand = asker.flow.rates.askedPerSecond() * nanos / 1e9 * asker.weight;
    boolean fits = resource.demand + Math.max(0, latestDemand - asker.demand) <= resource.capacity;
    boolean mustRun = resource.overload.isCalm() && asker.flow.isNearlyOverdue(now);
    return nanos < 2 * Bulkheads.TICK_NANOS
        || (nanos < Overload.LONGEST_WAIT_NANOS && (!asker.overShare || fits || mustRun));
  }
}
