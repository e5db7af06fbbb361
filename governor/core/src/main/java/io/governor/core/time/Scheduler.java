package io.governor.core.time;

import java.time.Duration;
import java.time.Instant;

/** A clock that can also run a task later. Tasks share one thread, so they must not block. */
public interface Scheduler extends Ticker {
  /** Runs the task once, after the delay, unless the returned alarm is cancelled first. */
  Alarm after(long delayNanos, Runnable task);

  /** As {@link #after}, but the task may run up to a millisecond late if that saves a wake-up. */
  default Alarm soonAfter(long delayNanos, Runnable task) {
    return after(delayNanos, task);
  }

  /** The date, in nanoseconds since 1970. Unlike {@link #nanos} it may jump, and nodes share it. */
  default long epochNanos() {
    return Duration.between(Instant.EPOCH, Instant.now()).toNanos();
  }

  /** A task that has been scheduled. */
  @FunctionalInterface
  interface Alarm {
    void cancel();
  }
}
