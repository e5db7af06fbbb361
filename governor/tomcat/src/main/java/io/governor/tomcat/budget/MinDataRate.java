package io.governor.tomcat.budget;

import java.time.Duration;

/**
 * The least rate at which a client must move bytes while the server waits for it.
 *
 * @param bytesPerSecond zero for no minimum rate
 * @param grace how long the server waits before the first byte must have paid for it
 * @param isExact whether it was written, and so also holds for a client that keeps nobody out
 */
public record MinDataRate(int bytesPerSecond, Duration grace, boolean isExact) {
  public boolean isOff() {
    return bytesPerSecond == 0;
  }

  /** The time that these bytes pay for. */
  public long nanosFor(long bytes) {
    return (long) (Math.max(0, bytes) * 1e9 / bytesPerSecond);
  }
}
