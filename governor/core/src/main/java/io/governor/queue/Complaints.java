package io.governor.queue;

import io.governor.core.time.Ticker;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a failure that may repeat thousands of times a second, but once in ten seconds at most. */
final class Complaints {
  private static final Logger LOG = LoggerFactory.getLogger(Complaints.class);
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Ticker ticker;
  private final String subject;
  private long quietUntilNanos;
  private long unlogged;

  Complaints(Ticker ticker, String subject) {
    this.ticker = ticker;
    this.subject = subject;
    quietUntilNanos = ticker.nanos();
  }

  synchronized void add(Throwable failure) {
    long now = ticker.nanos();
    if (now - quietUntilNanos < 0) {
      unlogged++;
      return;
    }
    String since = unlogged == 0 ? "" : " (and " + unlogged + " times since the last report)";
    LOG.warn("{}{}: {}", subject, since, describe(failure));
    LOG.debug(subject, failure);
    quietUntilNanos = now + QUIET_NANOS;
    unlogged = 0;
  }

  /** One line of bounded length, since a handler's message may quote what a user typed. */
  static String describe(Throwable failure) {
    String line = failure.toString().replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    return line.substring(0, Math.min(line.length(), 500));
  }
}
