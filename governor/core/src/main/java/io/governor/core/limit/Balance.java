package io.governor.core.limit;

/**
 * The whole state of one key in a bucket or a fixed window: an amount used, as of a time. It is in
 * tokens, not in time, so it keeps its meaning when a reload changes the rate.
 *
 * @param stamp that time, which is in the future while an admitted request waits for its turn
 */
record Balance(long stamp, double used) {
  /** A key never seen: nothing used, long ago. */
  static final Balance NONE = new Balance(Long.MIN_VALUE / 2, 0);
}
