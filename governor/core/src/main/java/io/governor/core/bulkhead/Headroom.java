package io.governor.core.bulkhead;

import static io.governor.core.bulkhead.Overload.LONG_WAIT_NANOS;
import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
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
  /** One time is slow beside another if it is this many times as long. */
  static final int SLOWER = 4;

  private Headroom() {}

  /**
   * Whether enough is left if the flow takes some more.
   *
   * @param held tells how much a flow holds now
   */
  static boolean isLeftBy(
      Use asker, double wanted, double free, ToDoubleFunction<Use> held, long now) {
    double left = free - wanted;
    if (left >= asker.resource.capacity / 2 || !asker.resource.keepsHeadroom()) {
      return true;
    }
    double own = held.applyAsDouble(asker);
    Contention paths = asker.flow.contention;
    if (left < 0.5
        && asker.resource.kind == ResourceKind.POOL
        && (takesAll(asker, wanted, use -> use == asker, held, now)
            || takesAll(asker, wanted, use -> use.flow.contention == paths, held, now))) {
      return false;
    }
    boolean suspect = asker.pilesUpWithItsPaths(now);
    boolean predictable = !suspect && asker.holding.isPredictable(now);
    boolean overdue = asker.isOverdue(now);
    // An unpredictable flow needs one request to show what it is like.
    boolean mayHaveOne = overdue || (!suspect && (!predictable || (!asker.overShare && left >= 1)));
    if (own == 0 && mayHaveOne) {
      return true;
    }
    if (!predictable && takesTheLastThreads(asker.resource, left)) {
      return false;
    }
    // Until it has shown otherwise, it is taken to be slow beside all that are no slower than it.
    double usual = asker.holding.nanos.value();
    double nanos = predictable ? usual : 2 * SLOWER * Math.max(usual, asker.holding.ageNanos(now));
    // Until its holds are understood, the flow's own demand may be far more than it looks.
    boolean wouldBeLost =
        overdue
            && (predictable ? asker.demand : asker.resource.demand) < asker.resource.capacity
            && asker.resource.queuedNanos < Overload.LONGEST_WAIT_NANOS;
    if (predictable
        ? wouldBeLost || isHarmless(asker, now)
        : wouldBeLost && !freesSeldom(asker, nanos)) {
      return true;
    }
    // If it gives back too seldom for others to wait for that, it leaves more, and to slow flows
    // too. Connections are too few to leave idle unless it may hang.
    ResourceKind kind = asker.resource.kind;
    boolean keeps =
        asker.overShare
            && (kind == ResourceKind.POOL ? !predictable : !kind.isEstimated)
            && freesSeldom(asker, nanos);
    double heldByAlike = own;
    double entitledAlike = asker.entitlement;
    var owed = new ArrayList<Use>();
    for (Use other : asker.resource.uses) {
      double others = other.holding.knownNanos(now);
      if (other == asker || (predictable && others > SLOWER * nanos)) {
        continue;
      }
      if (other.overShare && !asker.overShare && predictable && !freesSeldom(other, others)) {
        left += held.applyAsDouble(other); // It soon gives back, and then goes last.
      } else if (others * SLOWER >= nanos && (!keeps || other.overShare)) {
        heldByAlike += held.applyAsDouble(other);
        entitledAlike += held.applyAsDouble(other) > 0 ? other.entitlement : 0;
      } else if (isOwed(other, asker, now)) {
        owed.add(other);
      } else if (others < 2 * Bulkheads.TICK_NANOS) {
        left += held.applyAsDouble(other); // It gives back at once, and then goes last.
      }
    }
    // What a quicker flow must leave to still quicker ones is not for this one either.
    if (asker.overShare && owed.stream().anyMatch(Use::hasWaiters)) {
      return false;
    }
    double entitled = owed.stream().mapToDouble(use -> use.entitlement).sum();
    double most = heldByAlike * Math.max(1, entitled / entitledAlike);
    return heldByAlike == 0 || isEnoughFor(owed, left, most, keeps ? 1 : 0.5, held);
  }

  /**
   * A flow that begins to hang fills a pool before that shows. So neither a flow, nor all the flows
   * of the same paths, take all of it from others, unless the whole pool is needed and they have
   * just been giving connections back.
   */
  private static boolean takesAll(
      Use asker, double wanted, Predicate<Use> takers, ToDoubleFunction<Use> held, long now) {
    Resource resource = asker.resource;
    double amount = wanted;
    double explained = 0;
    boolean othersAsk = false;
    for (Use use : resource.uses) {
      if (takers.test(use)) {
        amount += held.applyAsDouble(use);
        explained += use.holding.explained(now);
      } else {
        othersAsk |= use.flow.hasAskedLately(now);
      }
    }
    return othersAsk
        && amount > Math.max(2, resource.capacity - 0.5)
        && (resource.demand < resource.capacity - 1
            || explained < amount / 3
            || freesSeldom(asker, asker.holding.expectedNanos(now)));
  }

  /** A few are always left, for flows that have not asked lately. */
  private static boolean takesTheLastThreads(Resource resource, double left) {
    return resource.kind == ResourceKind.THREADS
        && left + 1 < resource.capacity * Resource.NEGLIGIBLE;
  }

  /**
   * Nobody minds waiting for a hold of a few milliseconds. A flow with longer ones is held back
   * only if it gives back seldom, or if it is what makes a long queue.
   */
  private static boolean isHarmless(Use asker, long now) {
    Resource resource = asker.resource;
    double nanos = asker.holding.nanos.value();
    // The latest holds show a slowdown before the last tick's figures do.
    double latest = Math.max(nanos, asker.holding.ageNanos(now));
    double queuedNanos =
        Math.max(
            resource.queuedNanos,
            (asker.blocked() + asker.flow.waiters.size())
                * asker.weight
                * latest
                / resource.capacity);
    boolean copes =
        resource.overload.isCalm()
            && (queuedNanos < LONG_WAIT_NANOS || resource.offered < resource.capacity);
    return (queuedNanos > LONG_WAIT_NANOS ? latest : nanos) < 2 * Bulkheads.TICK_NANOS
        || ((nanos < 2 * LONG_WAIT_NANOS || !freesSeldom(asker, nanos))
            && (copes || (!asker.overShare && asker.blocked() < resource.capacity)));
  }

  private static boolean freesSeldom(Use use, double nanos) {
    return nanos > Math.max(1, use.holding.count()) * LONG_WAIT_NANOS / 2.0;
  }

  /** Room is left for another flow only if it would also go first in the queue. */
  private static boolean isOwed(Use other, Use by, long now) {
    return other.flow.hasAskedLately(now)
        && !by.flow.priority.isAbove(other.flow.priority)
        && (!other.overShare || other.standing() < by.standing());
  }

  /**
   * The quickest flow needs room, and so do the two quickest together, and so on.
   *
   * @param chance the part of what chance can add to their demand that they get room for
   */
  private static boolean isEnoughFor(
      List<Use> owed, double free, double most, double chance, ToDoubleFunction<Use> held) {
    owed.sort(comparingDouble(use -> use.holding.nanos.value()));
    double left = free;
    double demand = 0;
    double variance = 0;
    for (Use use : owed) {
      left += held.applyAsDouble(use);
      demand += use.demand;
      variance += use.demand * use.weight;
      double needed = Math.max(use.weight, demand + chance * Chance.spreadOf(variance));
      if (left < Math.min(most, needed)) {
        return false;
      }
    }
    return true;
  }
}
