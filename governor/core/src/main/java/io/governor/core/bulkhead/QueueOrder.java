package io.governor.core.bulkhead;

import static io.governor.core.bulkhead.FairQueue.heldBy;
import static io.governor.core.bulkhead.FairQueue.isShed;
import static io.governor.core.bulkhead.FairQueue.patience;

/** Which waiting flow goes next, and which of its requests. */
final class QueueOrder {
  private QueueOrder() {}

  /**
   * Which of two flows goes first, or zero if that is whoever came first. An unused reserve
   * decides, then priority, then being within one's share, and then who uses least.
   */
  static int compare(Use one, Use other, long now) {
    int order = Boolean.compare(other.flow.hasUnusedReserve(), one.flow.hasUnusedReserve());
    order = order != 0 ? order : one.flow.priority.order - other.flow.priority.order;
    order = order != 0 ? order : Boolean.compare(yields(one, other, now), yields(other, one, now));
    return order == 0 && yields(one, other, now) && one.resource == other.resource
        ? Double.compare(one.standing(), other.standing())
        : order;
  }

  static boolean goesBefore(Flow one, Flow other, long now) {
    Ticket ones = first(one, now);
    Ticket others = first(other, now);
    boolean alike =
        one.priority == other.priority && one.hasUnusedReserve() == other.hasUnusedReserve();
    if (alike
        && ones.sheltered != others.sheltered
        && letsVisitorsPass(ones.sheltered ? others : ones, now)) {
      return ones.sheltered;
    }
    int order = compare(heldBy(one), heldBy(other), now);
    // A flow that serves its newest first would always lose by that one's time of arrival.
    return order != 0 ? order < 0 : one.longestWaitNanos(now) > other.longestWaitNanos(now);
  }

  /** Where some may be refused, the newest goes first, since its client still waits. */
  static Ticket first(Flow flow, long now) {
    Use use = heldBy(flow);
    boolean newestFirst =
        use.overShare
            && !use.resource.overload.isCalm()
            && flow.waitsOnAuto()
            && (isShed(flow) || mayBePassed(flow.waiters.getFirst(), now));
    if (!flow.inside.isEmpty() && (newestFirst || letsVisitorsPass(flow.waiters.getFirst(), now))) {
      // Visitors keep their order, unless that would make every one of them late.
      Ticket oldest = flow.inside.getFirst();
      boolean late = now - oldest.arrivedAt > 2 * Overload.LONG_WAIT_NANOS;
      return newestFirst && late ? flow.inside.getLast() : oldest;
    }
    return newestFirst ? flow.waiters.getLast() : flow.waiters.getFirst();
  }

  /**
   * Those who are inside go ahead of what is being shed, and of newcomers who can afford that. They
   * do not hold up a page that is within its share and is all that its newcomers come for.
   */
  private static boolean letsVisitorsPass(Ticket ticket, long now) {
    Flow flow = ticket.flow;
    PageLoad page = flow.page;
    boolean crowds = heldBy(flow).overShare || (page != null && page.leadsOn());
    return isShed(flow)
        || (ticket.standing == Standing.NEWCOMER && crowds && !flow.isNearlyOverdue(now));
  }

  /**
   * While all can be served, the order of arrival keeps the longest wait shortest. So a flow that
   * is over its share steps back only in an overload, or if the conf lets it wait long. While it
   * can afford to, it also lets a modest flow pass that has waited long, and busy clients let all
   * others pass.
   */
  private static boolean yields(Use use, Use to, long now) {
    boolean letsPass =
        (use.flow.outlier.isBusy()
                && !to.flow.outlier.isBusy()
                && use.resource.queuedNanos > Overload.LONG_WAIT_NANOS)
            || (!to.overShare && to.flow.longestWaitNanos(now) > Overload.LONG_WAIT_NANOS);
    return use.overShare
        && !use.isOverdue(now)
        && (!use.resource.overload.isCalm()
            || !use.flow.waitsOnAuto()
            || (letsPass && !use.flow.isNearlyOverdue(now)));
  }

  /**
   * Short of an overload, the oldest gets its turn before its wait runs out, so that the order
   * itself loses nobody. Visitors keep their order, since they are about to be given places in
   * line.
   */
  private static boolean mayBePassed(Ticket oldest, long now) {
    return oldest.standing == Standing.NONE
        && (double) (now - oldest.arrivedAt + 2 * Overload.LONG_WAIT_NANOS)
            < patience(oldest.flow, now);
  }
}
