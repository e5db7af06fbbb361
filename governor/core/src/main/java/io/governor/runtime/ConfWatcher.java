package io.governor.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.conf.Sources;
import java.nio.file.Path;
import java.util.Map;

/**
 * Detects that a conf's files have changed and then stayed unchanged for a moment, since a
 * half-written conf often parses. It compares content, by polling, since file events miss renames,
 * links and network mounts.
 */
final class ConfWatcher {
  static final long POLL_NANOS = MILLISECONDS.toNanos(250);
  static final long SETTLE_NANOS = MILLISECONDS.toNanos(500);

  private Sources watched;
  private Map<Path, Long> judged;
  private Map<Path, Long> seen;
  private long seenSince;

  ConfWatcher(Sources sources) {
    watched = sources;
    judged = sources.asRead();
    seen = judged;
  }

  /** Whether it is time to read the conf again. */
  boolean poll(long now) {
    Map<Path, Long> current = watched.asNow();
    if (!current.equals(seen)) {
      seen = current;
      seenSince = now;
    }
    return now - seenSince >= SETTLE_NANOS && !seen.equals(judged);
  }

  /**
   * Watches the files of a new reading of the conf, whether or not that was valid.
   *
   * @return false if the reading must be dropped, since one of its files may still be changing: it
   *     has just changed, or the conf names it for the first time
   */
  boolean follow(Sources reading, long now) {
    Map<Path, Long> read = reading.asRead();
    boolean settled = seen.entrySet().containsAll(read.entrySet());
    watched = reading;
    seen = read;
    if (settled) {
      judged = read;
    } else {
      seenSince = now;
    }
    return settled;
  }
}
