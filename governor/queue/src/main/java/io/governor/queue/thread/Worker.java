package io.governor.queue.thread;

import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A background thread that is asked to stop and never interrupted: an interrupt during file access
 * closes an embedded H2 database for all its users.
 */
public final class Worker {
  private static final long TIMEOUT_MILLIS = 10_000;

  private final Thread thread;

  public Worker(String name, @Nullable ClassLoader loader, Runnable body) {
    thread = new Thread(null, body, name, 0, /* inheritThreadLocals= */ false);
    thread.setContextClassLoader(loader);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  /** Waits a while for the thread, which has been told to stop. */
  public void awaitEnd() {
    if (thread.equals(Thread.currentThread())) {
      return;
    }
    try {
      thread.join(TIMEOUT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (thread.isAlive()) {
      LoggerFactory.getLogger(Worker.class).warn("{} is still busy; not waiting", thread.getName());
    }
  }
}
