package io.governor.core.bulkhead;

import java.util.ArrayList;
import java.util.List;

/** One request's dealings with one pool. See {@link PoolUse}. */
final class Booking {
  PoolUse use;

  /** Those that wait or hold a connection. */
  private final List<Turn> turns = new ArrayList<>(1);

  private final long since;
  private boolean open = true;
  private boolean lapsed;
  private int borrows;
  private int returns;
  private long heldNanos;
  private long waitedNanos;

  Booking(PoolUse use, long since) {
    this.use = use;
    this.since = since;
    use.booked++;
    use.approaching.take(since);
  }

  boolean hasBorrowed() {
    return borrows > 0;
  }

  void borrow(Turn turn, long now) {
    turns.add(turn);
    if (borrows++ == 0 && open) {
      use.approaching.end(since, false, now);
    }
  }

  void giveBack(Turn turn, long waited, long held, long now) {
    turns.remove(turn);
    waitedNanos += waited;
    heldNanos += held;
    if (++returns == borrows && returns >= Math.round(use.borrows.value())) {
      end(true, now);
    }
  }

  /** A request that is far later at the pool than is usual may never come, and books no more. */
  void lapseIfLate(long now) {
    if (open
        && !lapsed
        && borrows == 0
        && use.bookedNanos.isMeasured()
        && (double) (now - since) > 2 * use.bookedNanos.value()) {
      lapsed = true;
      use.booked--;
    }
  }

  /** Ends the booking, unless it has ended. Only a request that ran tells what others will need. */
  void end(boolean ran, long now) {
    if (!open) {
      return;
    }
    open = false;
    use.booked -= lapsed ? 0 : 1;
    if (borrows == 0) {
      use.approaching.end(since, false, now);
    }
    if (ran && returns == borrows) {
      use.heldNanos.add((double) heldNanos);
      use.bookedNanos.add((double) (now - since - waitedNanos));
    }
  }

  /** The time for which it has held connections so far. */
  long heldNanos(long now) {
    long sum = heldNanos;
    for (Turn turn : turns) {
      sum += turn.isGranted() ? now - turn.grantedAt : 0;
    }
    return sum;
  }

  /** Charges it to another flow's use of the same pool. */
  void moveTo(PoolUse to, long now) {
    if (open && !lapsed) {
      use.booked--;
      to.booked++;
    }
    if (open && borrows == 0) {
      use.approaching.handOver(since, to.approaching, now);
    }
    for (Turn turn : turns) {
      if (turn.isGranted()) {
        use.holding.handOver(turn.grantedAt, to.holding, now);
      } else {
        use.blocked--;
        to.blocked++;
      }
      turn.use = to;
    }
    use = to;
  }

  /** The request has done all its work. */
  void finish() {
    use.borrows.add(borrows);
  }
}
