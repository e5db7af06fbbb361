package io.governor.core.bulkhead;

/** One request's dealings with one pool. See {@link PoolUse}. */
final class Booking {
  final PoolUse use;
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

  void borrow(long now) {
    if (borrows++ == 0 && open) {
      use.approaching.end(since, false, now);
    }
  }

  void giveBack(long waited, long held, long now) {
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

  /** The request has done all its work. */
  void finish() {
    use.borrows.add(borrows);
  }
}
