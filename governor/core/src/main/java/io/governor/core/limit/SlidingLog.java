package io.governor.core.limit;

import java.util.Arrays;

/**
 * What one key has used within a window, oldest first. Not thread-safe.
 *
 * <p>An entry may be recorded later than its request went, never earlier: it then counts for too
 * long, which can never admit too many. That is how the log stays sorted, and how it stays short.
 * Where more than {@value #MOST_ENTRIES} fit a window, times are rounded up to that part of it.
 */
final class SlidingLog {
  static final long NEVER = Long.MAX_VALUE;

  private static final int MOST_ENTRIES = 1024;

  /** An entry is the time when its window starts, and then its amount. */
  private static final int ENTRY = 2;

  /** This object, its array's header, and its place in a map. */
  private static final int FIXED_BYTES = 144;

  private final long id;
  private long[] entries = new long[ENTRY];
  private int first;
  private int end;
  private long logged;
  private long held;
  private boolean dropped;

  SlidingLog(long id) {
    this.id = id;
  }

  long id() {
    return id;
  }

  void expire(Allowance allowance, long now) {
    long latestExpired = now - allowance.periodNanos();
    for (; first < end && entries[first] <= latestExpired; first += ENTRY) {
      logged -= entries[first + 1];
    }
  }

  /** How long until the cost fits, or {@link #NEVER} if held slots are in its way. */
  long waitNanos(Allowance allowance, long now, long cost) {
    long excess = logged + held + cost - allowance.capacity();
    if (excess <= 0) {
      return 0;
    }
    for (int at = first; at < end; at += ENTRY) {
      excess -= entries[at + 1];
      if (excess <= 0) {
        return entries[at] + allowance.periodNanos() - now;
      }
    }
    return NEVER;
  }

  /** Returns the time under which the amount is recorded. */
  long add(Allowance allowance, long time, long amount) {
    logged += amount;
    if (first < end && entries[end - ENTRY] >= time) {
      entries[end - 1] += amount;
      return entries[end - ENTRY];
    }
    long step = allowance.capacity() > MOST_ENTRIES ? allowance.periodNanos() / MOST_ENTRIES : 0;
    long recorded = step > 1 ? time + Math.floorMod(-time, step) : time;
    if (amount > 0) {
      makeRoom();
      entries[end++] = recorded;
      entries[end++] = amount;
    }
    return recorded;
  }

  /** Does nothing if the entry has expired. */
  void takeBack(long recorded, long amount) {
    int at = end - ENTRY;
    while (at >= first && entries[at] > recorded) {
      at -= ENTRY;
    }
    if (at < first || entries[at] != recorded) {
      return;
    }
    long taken = Math.min(amount, entries[at + 1]);
    logged -= taken;
    entries[at + 1] -= taken;
    if (entries[at + 1] == 0) {
      end -= ENTRY;
      System.arraycopy(entries, at + ENTRY, entries, at, end - at);
    }
  }

  /** Takes back so much, from the newest entries. */
  void takeBackLatest(long amount) {
    for (long keep = logged - amount; logged > keep && first < end; ) {
      takeBack(entries[end - ENTRY], logged - keep);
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
    return first == end ? 0 : Math.max(0, entries[end - ENTRY] + allowance.periodNanos() - now);
  }

  long bytes() {
    return FIXED_BYTES + (long) entries.length * Long.BYTES;
  }

  /** Whether another entry may need more bytes. */
  boolean isFull() {
    return end == entries.length && first < end;
  }

  /** Tells a thread that found this log earlier that its table has let it go. */
  void drop() {
    dropped = true;
  }

  boolean isDropped() {
    return dropped;
  }

  private void makeRoom() {
    if (first == end) {
      first = 0;
      end = 0;
    } else if (end == entries.length) {
      int used = end - first;
      entries = Arrays.copyOfRange(entries, first, first + 2 * used);
      first = 0;
      end = used;
    }
  }
}
