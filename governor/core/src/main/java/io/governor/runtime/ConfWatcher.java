package io.governor.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.conf.Sources;
import java.nio.file.Path;
import java.util.Map;

/**
 * Tells when a conf's files have changed and then stood still: a half-written conf often parses. It
 * compares content, by polling, since file events miss renames, links and network mounts.
 */
final class ConfWatcher {
  static final long POLL_NANOS = MILLISECONDS.toNanos(250);
  private static final long SETTLE_NANOS = MILLISECONDS.toNanos(500);

  private Sources sources;
  private Map<Path, Long> seen;
  private long seenSince;

  ConfWatcher(Sources sources) {
    this.sources = sources;
    seen = sources.asRead();
  }

  /** Whether it is time to read the conf again. */
  boolean poll(long now) {
    Map<Path, Long> current = sources.asNow();
    if (!current.equals(seen)) {
      seen = current;
      seenSince = now;
    }
    return now - seenSince >= SETTLE_NANOS && !seen.equals(sources.asRead());
  }

  /**
   * Watches the files of a new reading, be it good or bad.
   *
   * @return false if it caught a file in mid-change, in which case the reading must be dropped
   */
  boolean follow(Sources reading) {
    Map<Path, Long> read = reading.asRead();
    if (read.entrySet().stream()
        .anyMatch(e -> !seen.getOrDefault(e.getKey(), e.getValue()).equals(e.getValue()))) {
      return false;
    }
    sources = reading;
    seen = read;
    return true;
  }
}
