package io.governor.tomcat.connection;

import io.governor.tomcat.budget.MinDataRate;
import java.util.function.LongSupplier;

/**
 * A client that keeps a worker waiting to write. One thread at a time may use it.
 *
 * <p>The server cannot see a client read, only its kernel ask for more. On a fast link, as from a
 * proxy, the kernel takes 100 KB at once and asks again when most of that is read. Until then, a
 * client well above the minimum rate looks like one that has stopped. So one that <em>looks</em>
 * slow is told apart from one that <em>is</em>: at the minimum rate, that one would have read all
 * it was given.
 */
final class ReadProgress {
  private static final long STILL_NANOS = 1_000_000_000;

  private final MinDataRate minRate;
  private DataRateBalance balance;
  private long written;
  private long waitedNanos;
  private long stillNanos;
  private long paidForNanos;

  ReadProgress(MinDataRate minRate) {
    this.minRate = minRate;
    balance = new DataRateBalance(minRate, 0);
  }

  /** Takes what the server's kernel has accepted so far, and how long the last wait was. */
  void note(long writtenSoFar, long elapsedNanos) {
    stillNanos = writtenSoFar > written ? 0 : stillNanos + elapsedNanos;
    written = writtenSoFar;
    if (waitedNanos < minRate.grace().toNanos()) {
      balance = new DataRateBalance(minRate, written); // What leaves at first only fills buffers.
    }
    waitedNanos += elapsedNanos;
    balance.note(written, elapsedNanos);
  }

  /** Whether it has taken nothing for a second. */
  boolean isStill() {
    return !minRate.isOff() && stillNanos >= STILL_NANOS;
  }

  boolean isStalled() {
    return balance.isStalled();
  }

  boolean looksSlow() {
    return balance.isSpent();
  }

  /**
   * Whether it is below the minimum rate even if it has read every byte that reached it.
   *
   * @param undelivered what the server's kernel still holds. It is costly to read, and seldom
   *     asked.
   */
  boolean isSlow(LongSupplier undelivered) {
    if (!looksSlow() || waitedNanos <= paidForNanos) {
      return false;
    }
    paidForNanos = minRate.nanosFor(written - undelivered.getAsLong());
    return waitedNanos > paidForNanos;
  }
}
