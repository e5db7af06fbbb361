package io.governor.queue.table;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a failure that may repeat thousands of times a second, but once in ten seconds at most. */
final class ThrottledLog {
  private static final Logger LOG = LoggerFactory.getLogger(ThrottledLog.class);
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final LongSupplier nanoTime;
  private final String subject;
  private long quietUntilNanos;
  private long unlogged;
  private String latest = "";

  ThrottledLog(LongSupplier nanoTime, String subject) {
    this.nanoTime = nanoTime;
    this.subject = subject;
    quietUntilNanos = nanoTime.getAsLong();
  }

  synchronized void add(Throwable failure) {
    add(describe(failure));
    if (unlogged == 0) {
      LOG.debug(subject, failure);
    }
  }

  synchronized void add(String line) {
    latest = line;
    unlogged++;
    catchUp();
  }

  /** Logs the latest of what was held back, if the quiet time is over. */
  synchronized void catchUp() {
    long now = nanoTime.getAsLong();
    if (unlogged == 0 || now - quietUntilNanos < 0) {
      return;
    }
    String since = unlogged == 1 ? "" : " (" + unlogged + " times since the last report)";
    LOG.warn("{}{}: {}", subject, since, latest);
    quietUntilNanos = now + QUIET_NANOS;
    unlogged = 0;
  }

  /** One line of bounded length, since a handler's message may quote what a user typed. */
  static String describe(Throwable failure) {
    String line = failure.toString().replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    return line.substring(0, Math.min(line.length(), 500));
  }
}
