package io.governor.tomcat.connection;

import io.governor.tomcat.budget.MinDataRate;

/**
 * How far one body or response is ahead of a minimum rate, as a time. The balance starts at the
 * grace period, falls by the time that the server waits for the client, and rises by the time that
 * each byte takes at that rate. It is capped, or the megabytes that a kernel buffers would allow
 * hours of silence.
 *
 * <p>One thread at a time may use it.
 */
final class DataRateBalance {
  private static final int MOST_GRACES_SAVED = 3;
  private static final long STALL_NANOS = 1_000_000_000;

  private final MinDataRate minRate;
  private long bytes;
  private long balanceNanos;

  /** Starts from this count of bytes. */
  DataRateBalance(MinDataRate minRate, long bytes) {
    this.minRate = minRate;
    this.bytes = bytes;
    balanceNanos = minRate.grace().toNanos();
  }

  /** Takes the new count of bytes, and how long the server has waited since the last one. */
  void note(long bytesSoFar, long waitedNanos) {
    if (!minRate.isOff()) {
      long earnedNanos = minRate.nanosFor(bytesSoFar - bytes);
      long mostNanos = MOST_GRACES_SAVED * minRate.grace().toNanos();
      balanceNanos -= waitedNanos;
      balanceNanos += Math.min(mostNanos - balanceNanos, earnedNanos);
      bytes = Math.max(bytes, bytesSoFar);
    }
  }

  /** Whether it has fallen a second behind the minimum rate, and is using up its grace period. */
  boolean isStalled() {
    return balanceNanos <= minRate.grace().toNanos() - STALL_NANOS;
  }

  boolean isSpent() {
    return balanceNanos < 0;
  }
}
