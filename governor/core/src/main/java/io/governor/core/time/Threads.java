package io.governor.core.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;

/** Governor's own threads. */
public final class Threads {
  private static final long STOP_MILLIS = 5000;

  private Threads() {}

  /** Makes daemon threads that do not pin the class loader of whichever application called. */
  public static ThreadFactory named(String job) {
    return task -> {
      var thread = new Thread(null, task, "governor-" + job, 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(Threads.class.getClassLoader());
      return thread;
    };
  }

  /** Interrupts the thread, and waits a few seconds for it to end. */
  public static void stop(Thread thread) {
    thread.interrupt();
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Interrupts its threads, and waits a few seconds for them to end. */
  public static void stop(ExecutorService executor) {
    executor.shutdownNow();
    try {
      executor.awaitTermination(STOP_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
