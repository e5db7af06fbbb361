package io.governor.spring;

import io.governor.core.conf.Overrides;
import io.governor.core.conf.Setting;
import io.governor.runtime.ConfSource;
import org.jspecify.annotations.Nullable;

/**
 * Lets several application contexts with one conf live in one JVM, as those do that Spring caches
 * for tests. The first gets {@code admin.port}, and the others any free port. A port that another
 * process has still fails the start.
 *
 * <p>The claim is a system property, since that is all that the contexts share.
 */
final class AdminPortClaim implements AutoCloseable {
  private static final String KEY = "admin.port";

  private @Nullable String claimed;
  private @Nullable String takenPort;
  private boolean decided;

  ConfSource withFreePortIfClaimed(ConfSource source) {
    return new ConfSource(source.file(), source.reader().andThen(this::withFreePortIfClaimed));
  }

  @Override
  public synchronized void close() {
    if (claimed != null) {
      System.clearProperty(claimed);
    }
  }

  private synchronized Setting withFreePortIfClaimed(Setting whole) {
    Setting port = whole.flattened().get(KEY);
    String number = port == null ? "" : port.text().strip();
    if (!decided && number.matches("[1-9]\\d*")) {
      String claim = AdminPortClaim.class.getName() + "." + number;
      if (System.getProperties().putIfAbsent(claim, "open") == null) {
        claimed = claim;
      } else {
        takenPort = number;
      }
    }
    decided = true; // Only the start opens a port.
    return port != null && number.equals(takenPort)
        ? Overrides.one(whole, KEY, 0, port.origin())
        : whole;
  }
}
