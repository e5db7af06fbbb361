package io.governor.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Failures;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.core.time.Ticker;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a conf when it is saved, or tells why not. One thread at a time may poll it. */
final class Reloader {
  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

  /** A conf that has been checked, and has changed nothing yet. */
  interface Edit {
    /**
     * Applies the whole edit, or throws and applies none of it. Returns the keys that need a
     * restart.
     */
    List<String> apply();
  }

  private final ConfSource source;
  private final ConfWatcher watcher;
  private final Function<Setting, Edit> checker;
  private final Ticker clock;
  private Sources inForce;
  private volatile ConfStatus status;

  Reloader(ConfSource source, Sources atStart, Function<Setting, Edit> checker, Ticker clock) {
    this.source = source;
    this.checker = checker;
    this.clock = clock;
    watcher = new ConfWatcher(atStart);
    inForce = atStart;
    status = new ConfStatus(source.file().toString(), 1, Instant.now(), null, List.of());
  }

  ConfStatus status() {
    return status;
  }

  void poll() {
    long start = clock.nanos();
    if (!watcher.poll(start)) {
      return;
    }
    var sources = new Sources(source.file());
    try {
      Edit edit = checker.apply(source.reader().apply(sources));
      sources.emptiedSince(inForce).ifPresent(Reloader::rejectEmptied);
      if (watcher.follow(sources, start)) {
        reportApplied(edit.apply(), start);
        inForce = sources;
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      // An error that escaped, from a driver or for a conf too large for the heap, would end all
      // reloading silently.
      if (watcher.follow(sources, start)) {
        reportRejected(e);
      }
    }
  }

  /** A full disk or a failed script leaves an empty file, which would silently drop a deny list. */
  private static void rejectEmptied(Path file) {
    throw new ConfException(
        new Origin(file.toString(), 0),
        "has been emptied; if that is meant, leave a comment in it");
  }

  private void reportApplied(List<String> needRestart, long start) {
    long millis = NANOSECONDS.toMillis(clock.nanos() - start);
    LOG.info("Applied {} as version {}, in {} ms", status.file(), status.version() + 1, millis);
    if (!needRestart.isEmpty()) {
      LOG.warn("These keys need a restart to take effect: {}", String.join(", ", needRestart));
    }
    status = new ConfStatus(status.file(), status.version() + 1, Instant.now(), null, needRestart);
  }

  private void reportRejected(Throwable failure) {
    String why =
        failure instanceof ConfException
            ? failure.getMessage()
            : status.file() + ": " + Failures.rootMessage(failure);
    LOG.error("The edit was not applied, and nothing has changed. {}", why);
    status =
        new ConfStatus(
            status.file(), status.version(), status.appliedAt(), why, status.needRestart());
  }
}
