package io.governor.core.learn;

/**
 * Finds the paths that make more than about an eighth of a template's requests. Each path falls in
 * one of eight slots, and is hot if it has a clear majority there (Boyer and Moore, "MJRTY", 1991).
 * Threads that race may lose a count.
 */
final class HotPaths {
  private static final int SLOTS = 8;
  private static final int HOT_LEAD = 12;

  private final long[] keys = new long[SLOTS];
  private final int[] leads = new int[SLOTS];

  /** Counts a request for the path with this hash, and tells whether that path is hot. */
  boolean count(long key) {
    int slot = (int) key & (SLOTS - 1);
    if (leads[slot] <= 0) {
      keys[slot] = key;
    }
    boolean leading = keys[slot] == key;
    leads[slot] = Math.min(4 * HOT_LEAD, leads[slot] + (leading ? 1 : -1));
    return leading && leads[slot] >= HOT_LEAD;
  }
}
