package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;

/**
 * Gives out places in line, and tells which have expired. Thread-safe.
 *
 * <p>A place is the time of arrival. But an address that takes many gets them one after the other,
 * at a steady pace, as in fair queueing. So an office's users all get a place, and a script that
 * collects cookies gets few good ones. Those who come before an opening draw lots.
 */
final class Places {
  private static final int SLOTS = 1 << 16;

  /** An address gets this many places at once, and after that one in each of these steps. */
  private static final int AT_ONCE = 10;

  private static final long STEP_NANOS = MILLISECONDS.toNanos(200);
  private static final long AT_ONCE_NANOS = AT_ONCE * STEP_NANOS;

  /** The front of the line is remembered in this many steps of the idle time. */
  private static final int STEPS_OF_IDLE = 32;

  private record Front(long place, long since) {}

  // An address takes over a slot from another, unless that one is being paced.
  private final int[] addresses = new int[SLOTS];
  private final long[] nextPlaces = new long[SLOTS];

  /** The earliest that the front has been since each of these times, so both rise. */
  private final ArrayDeque<Front> fronts = new ArrayDeque<>();

  private volatile long expiredBefore;
  private long lastGiven;

  /** Whatever was given before the node started may not have had its turn. */
  Places(long now) {
    fronts.add(new Front(0, now));
  }

  /**
   * The place of one who comes now.
   *
   * @param luck from 0 to 1
   */
  synchronized long next(long address, double luck, RoomRule rule, long now) {
    long start = Math.max(now, rule.opensAt());
    long delay = Math.min(rule.idleNanos(), delayOf(address, start));
    if (now < start) {
      long earliest = start - 2 * rule.idleNanos() - AT_ONCE_NANOS;
      return earliest + delay + (long) (luck * (double) (delay + AT_ONCE_NANOS));
    }
    // A clock may read the same for a millisecond, and no two should have the same place.
    lastGiven = Math.abs(now - lastGiven) < 1_000_000 ? Math.max(lastGiven + 1, now) : now;
    return lastGiven + delay;
  }

  /** Whether the place's turn came more than the idle time ago. */
  boolean hasExpired(long place, long now) {
    return place < expiredBefore || now - place > VisitorCookie.LONGEST_WAIT.toNanos();
  }

  /** Nobody ahead of this place is waiting now. */
  synchronized void noteFront(long place, long idleNanos, long now) {
    while (!fronts.isEmpty() && fronts.getLast().place >= place) {
      fronts.removeLast();
    }
    if (fronts.isEmpty() || now - fronts.getLast().since > idleNanos / STEPS_OF_IDLE) {
      fronts.addLast(new Front(place, now));
    }
    while (now - fronts.getFirst().since > idleNanos) {
      fronts.removeFirst();
    }
    expiredBefore = fronts.getFirst().place;
  }

  private long delayOf(long address, long start) {
    int slot = (int) address & (SLOTS - 1);
    int tag = (int) (address >>> Integer.SIZE);
    long next = Math.max(nextPlaces[slot], start - AT_ONCE_NANOS + STEP_NANOS);
    if (addresses[slot] != tag) {
      if (next > start) {
        return 0;
      }
      addresses[slot] = tag;
      next = start - AT_ONCE_NANOS + STEP_NANOS;
    }
    nextPlaces[slot] = next + STEP_NANOS;
    return Math.max(0, next - start);
  }
}
