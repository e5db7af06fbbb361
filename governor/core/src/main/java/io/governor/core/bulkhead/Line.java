package io.governor.core.bulkhead;

import java.util.ArrayDeque;

/** The waiters of one rank in one lane, first come first served. The lane bounds its length. */
final class Line {
  final ArrayDeque<Ticket> waiters = new ArrayDeque<>();

  private long overloadedUntil;
  private long standingSince;
  private long checkedAt;
  private int lengthWhenChecked;

  Line(long now) {
    overloadedUntil = now;
  }

  void add(Ticket ticket, long now) {
    if (waiters.isEmpty()) {
      standingSince = now;
      checkedAt = now;
      lengthWhenChecked = 0;
    }
    waiters.addLast(ticket);
  }

  int arrivedBetween(long from, long to) {
    return (int)
        waiters.stream().filter(w -> w.arrivedAt - from >= 0 && to - w.arrivedAt > 0).count();
  }

  boolean isOverloaded(long now) {
    return overloadedUntil - now > 0;
  }

  void overloadUntil(long time) {
    overloadedUntil = time;
  }

  /** Whether the line has stood that long, and is not getting shorter as one does after a burst. */
  boolean stands(long now, long nanos) {
    if (waiters.isEmpty() || now - checkedAt < nanos / 2) {
      return false;
    }
    boolean shrinks = waiters.size() < lengthWhenChecked;
    checkedAt = now;
    lengthWhenChecked = waiters.size();
    return !shrinks
        && now - standingSince >= nanos
        && now - waiters.element().arrivedAt >= nanos / 4;
  }
}
