package io.governor.core.time;

/** A monotonic clock. Only the difference between two readings has meaning. */
@FunctionalInterface
public interface Ticker {
  long nanos();
}
