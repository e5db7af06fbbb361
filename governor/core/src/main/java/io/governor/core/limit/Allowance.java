package io.governor.core.limit;

import io.governor.core.conf.Rate;

/**
 * A rate and the way that it is counted.
 *
 * @param capacity the largest cost that can ever be admitted. A leaky bucket's is one more than its
 *     burst, as in nginx: the request that goes at once does not wait.
 */
public record Allowance(Algorithm algorithm, Rate rate, long capacity) {
  /** Longer spans are cut to this, about 36 years, so that sums of them cannot overflow. */
  private static final long LONGEST_NANOS = 1L << 60;

  public long periodNanos() {
    return rate.period().toNanos();
  }

  public double nanosPerToken() {
    return (double) periodNanos() / (double) rate.count();
  }

  static long wholeNanos(double nanos) {
    return Math.max(-LONGEST_NANOS, Math.min(LONGEST_NANOS, (long) Math.rint(nanos)));
  }
}
