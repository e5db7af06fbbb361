package io.governor.server.inspect;

import java.util.Arrays;

/**
 * Points in order of time, each a moment and what a key had spent before it. They are added at the
 * end, and dropped at either. There is a series for every key, so the points are kept in one array.
 * An object for each point would make cache misses dominate a replay.
 */
class SpendingSeries {
  private long[] pairs = new long[4];
  private int first;
  private int size;

  final int size() {
    return size;
  }

  final long nanos(int point) {
    return pairs[2 * (first + point)];
  }

  final long spent(int point) {
    return pairs[2 * (first + point) + 1];
  }

  /** What is spent in a nanosecond, on the way from a point to a later moment. */
  final double slope(int from, long nanos, long spent) {
    return (double) (spent - spent(from)) / (double) (nanos - nanos(from));
  }

  final double slopeToNext(int from) {
    return slope(from, nanos(from + 1), spent(from + 1));
  }

  final void addPoint(long nanos, long spent) {
    if (2 * (first + size) == pairs.length) {
      long[] next = 4 * size > pairs.length ? Arrays.copyOf(pairs, 2 * pairs.length) : pairs;
      System.arraycopy(pairs, 2 * first, next, 0, 2 * size);
      pairs = next;
      first = 0;
    }
    pairs[2 * (first + size)] = nanos;
    pairs[2 * (first + size) + 1] = spent;
    size++;
  }

  final void dropFirst() {
    first++;
    size--;
  }

  final void dropLast() {
    size--;
  }
}
