package io.governor.tomcat.connection;

import io.governor.tomcat.budget.MinDataRate;

/**
 * One body's or response's standing against a minimum rate, as time in hand. It starts with the
 * grace, loses the time that the server waits for the client, and gains what each byte is worth.
 * Savings are capped, or the megabytes that a kernel buffers would pay for hours of silence.
 *
 * <p>One thread at a time may use it.
 */
final class DataRateBalance {
  private static final int MOST_GRACES_IN_HAND = 3;
  private static final long STALL_NANOS = 1_000_000_000;

  private final MinDataRate minRate;
  private long bytes;
  private long inHandNanos;

  /** Starts from this count of bytes. */
  DataRateBalance(MinDataRate minRate, long bytes) {
    this.minRate = minRate;
    this.bytes = bytes;
    inHandNanos = minRate.grace().toNanos();
  }

  /** Takes the new count of bytes, and how long the server has waited since the last one. */
  void note(long bytesSoFar, long waitedNanos) {
    if (!minRate.isOff()) {
      long earnedNanos = minRate.nanosFor(bytesSoFar - bytes);
      long mostNanos = MOST_GRACES_IN_HAND * minRate.grace().toNanos();
      inHandNanos -= waitedNanos;
      inHandNanos += Math.min(mostNanos - inHandNanos, earnedNanos);
      bytes = Math.max(bytes, bytesSoFar);
    }
  }

  /** Whether it has fallen a second behind the minimum rate, and lives on its grace. */
  boolean isStalled() {
    return inHandNanos <= minRate.grace().toNanos() - STALL_NANOS;
  }

  boolean isSpent() {
    return inHandNanos < 0;
  }
}
