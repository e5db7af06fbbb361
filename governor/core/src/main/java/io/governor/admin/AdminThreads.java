package io.governor.admin;

import io.governor.core.time.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The threads of the admin port. The JDK's server reads a request and writes its answer on one of
 * them, at the client's pace. So that slow clients cannot take them all, a new exchange ends the
 * oldest one if all threads are busy: an interrupt closes the channel that a thread is blocked on.
 */
final class AdminThreads implements Executor, AutoCloseable {
  static final int MOST_EXCHANGES = 32;

  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("admin"));
  private final Deque<Future<?>> exchanges = new ArrayDeque<>();

  @Override
  public synchronized void execute(Runnable exchange) {
    exchanges.removeIf(Future::isDone);
    if (exchanges.size() == MOST_EXCHANGES) {
      exchanges.removeFirst().cancel(true);
    }
    exchanges.add(threads.submit(exchange));
  }

  @Override
  public void close() {
    Threads.stop(threads);
  }
}
