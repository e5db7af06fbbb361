package io.governor.tomcat;

import java.time.Duration;

/**
 * The least rate at which a client must move bytes while the server waits for it.
 *
 * @param bytesPerSecond zero for no floor
 * @param grace how long the server waits before the first byte must have paid for it
 */
record Floor(int bytesPerSecond, Duration grace) {
  boolean isOff() {
    return bytesPerSecond == 0;
  }
}
