package io.governor.core.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time, with one thread for its tasks. Once closed, it drops them. */
public final class SystemScheduler implements Scheduler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SystemScheduler.class);

  private static final long LONGEST_STEP_NANOS = 1_000_000;

  private final ScheduledThreadPoolExecutor executor;

  public SystemScheduler(String job) {
    executor =
        new ScheduledThreadPoolExecutor(
            1, Threads.named(job), new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }

  @Override
  public Alarm after(long delayNanos, Runnable task) {
    Future<?> future = executor.schedule(() -> runLogged(task), delayNanos, NANOSECONDS);
    return () -> future.cancel(false);
  }

  /**
   * Rounds the time up to a step of the clock, so that tasks which are due close together share one
   * wake-up. A step is at most half of the delay.
   */
  @Override
  public Alarm soonAfter(long delayNanos, Runnable task) {
    long step = Long.highestOneBit(Math.max(1, Math.min(LONGEST_STEP_NANOS, delayNanos / 2)));
    return after(delayNanos + Math.floorMod(-(nanos() + delayNanos), step), task);
  }

  /** Runs the task again and again, with that pause between runs. */
  public Alarm every(long pauseNanos, Runnable task) {
    Future<?> future =
        executor.scheduleWithFixedDelay(() -> runLogged(task), pauseNanos, pauseNanos, NANOSECONDS);
    return () -> future.cancel(false);
  }

  @Override
  public void close() {
    Threads.stop(executor);
  }

  private static void runLogged(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException e) {
      LOG.error("A scheduled task failed", e);
    }
  }
}
