package io.governor.core.limit;

import java.util.ArrayDeque;

/**
 * What one key has used within a window, oldest first. Not thread-safe.
 *
 * <p>An entry may be recorded later than its request went, never earlier: it then counts for too
 * long, which keeps the promise. That is how the log stays sorted, and how it stays short. Where
 * more than {@value #MOST_ENTRIES} fit a window, times are rounded up to that part of it.
 */
final class SlidingLog {
  static final long NEVER = Long.MAX_VALUE;

  private static final int MOST_ENTRIES = 1024;
  private static final int BYTES = 200;
  private static final int ENTRY_BYTES = 40;

  /** An amount that starts its window at one time. */
  static final class Entry {
    private final long time;
    private long amount;

    private Entry(long time) {
      this.time = time;
    }
  }

  private final ArrayDeque<Entry> entries = new ArrayDeque<>(1);
  private long logged;
  private long held;

  void expire(Allowance allowance, long now) {
    while (!entries.isEmpty() && entries.getFirst().time + allowance.periodNanos() <= now) {
      Entry expired = entries.removeFirst();
      logged -= expired.amount;
      expired.amount = 0;
    }
  }

  /** How long until the cost fits, or {@link #NEVER} if held slots are in its way. */
  long waitNanos(Allowance allowance, long now, long cost) {
    long excess = logged + held + cost - allowance.capacity();
    if (excess <= 0) {
      return 0;
    }
    for (Entry entry : entries) {
      excess -= entry.amount;
      if (excess <= 0) {
        return entry.time + allowance.periodNanos() - now;
      }
    }
    return NEVER;
  }

  Entry add(Allowance allowance, long time, long amount) {
    long step = allowance.capacity() > MOST_ENTRIES ? allowance.periodNanos() / MOST_ENTRIES : 0;
    long recorded = step > 1 ? time + Math.floorMod(-time, step) : time;
    Entry last = entries.peekLast();
    if (last == null || last.time < recorded) {
      last = new Entry(recorded);
      if (amount > 0) {
        entries.addLast(last);
      }
    }
    last.amount += amount;
    logged += amount;
    return last;
  }

  void takeBack(Entry entry, long amount) {
    if (entry.amount > 0) {
      entry.amount -= amount;
      logged -= amount;
      if (entry.amount == 0) {
        entries.removeLastOccurrence(entry);
      }
    }
  }

  /** Holds slots whose window has not started, or lets them go if the number is negative. */
  void hold(long slots) {
    held += slots;
  }

  boolean holdsSlots() {
    return held > 0;
  }

  long remaining(Allowance allowance) {
    return Math.max(0, allowance.capacity() - logged - held);
  }

  long resetNanos(Allowance allowance, long now) {
    Entry last = entries.peekLast();
    return last == null ? 0 : Math.max(0, last.time + allowance.periodNanos() - now);
  }

  long bytes() {
    return BYTES + (long) entries.size() * ENTRY_BYTES;
  }
}
