package io.governor.core.time;

/** A clock that can also run a task later. Tasks share one thread, so they must not block. */
public interface Scheduler extends Ticker {
  /** Runs the task once, after the delay, unless the returned alarm is cancelled first. */
  Alarm after(long delayNanos, Runnable task);

  /** A task that has been scheduled. */
  @FunctionalInterface
  interface Alarm {
    void cancel();
  }
}
