package io.governor.bench.limits;

/**
 * The limit that a subject is to keep.
 *
 * @param keyed whether each key has a bucket, or all share one
 * @param allowed how many requests a key gets
 * @param redis the URL of the Redis to count in, or empty
 */
record Terms(boolean keyed, int allowed, String redis) {
  /** More than any run can use up. */
  static final int PLENTY = 1_000_000_000;

  boolean shared() {
    return !redis.isEmpty();
  }
}
