package io.governor.queue;

import io.governor.queue.thread.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share one write. What arrives while a batch is being written goes into
 * the next one, so a lone caller waits for nobody, and batches grow with the load. Nothing is
 * durable here: a caller hears of success only once its batch has been written.
 *
 * <p>Thread-safe. The writer runs on one thread, with its creator's context class loader, and the
 * creator closes the batcher.
 *
 * @param <T> what is written
 */
public final class Batcher<T> implements AutoCloseable {
  private record Entry<T>(T value, CompletableFuture<@Nullable Void> written) {}

  private final String name;
  private final int batch;
  private final int capacity;
  private final BatchHandler<T> writer;
  private final Worker worker;
  private final Queue<Entry<T>> waiting = new ArrayDeque<>();
  private boolean closed;

  private Batcher(
      String name, int batch, int capacity, BatchHandler<T> writer, @Nullable ClassLoader loader) {
    if (batch < 1 || capacity < 1) {
      throw new IllegalArgumentException(
          "batch and capacity must be at least 1, not %d and %d".formatted(batch, capacity));
    }
    this.name = name;
    this.batch = batch;
    this.capacity = capacity;
    this.writer = writer;
    worker = new Worker("governor-batcher-" + name, loader, this::run);
  }

  /**
   * Starts a batcher.
   *
   * @param name appears in its thread's name and in its refusals
   * @param batch the most values that the writer gets at once
   * @param capacity the most values that wait for the writer
   */
  public static <T> Batcher<T> start(String name, int batch, int capacity, BatchHandler<T> writer) {
    return start(name, batch, capacity, writer, Thread.currentThread().getContextClassLoader());
  }

  /** Starts a batcher whose writer runs with this context class loader. */
  public static <T> Batcher<T> start(
      String name, int batch, int capacity, BatchHandler<T> writer, @Nullable ClassLoader loader) {
    var batcher = new Batcher<>(name, batch, capacity, writer, loader);
    batcher.worker.start();
    return batcher;
  }

  /**
   * Adds a value to the next batch, and never waits.
   *
   * @return a future that completes once the batch is written. It fails with what the writer threw,
   *     or at once with {@link RejectedExecutionException} if the batcher is full or closed.
   *     Cancelling it withdraws the value, unless its batch has begun.
   */
  public synchronized CompletableFuture<@Nullable Void> submit(T value) {
    if (closed || waiting.size() == capacity) {
      String state = closed ? " is closed" : " is full: " + capacity + " values are waiting";
      return CompletableFuture.failedFuture(new RejectedExecutionException(name + state));
    }
    var entry = new Entry<>(value, new CompletableFuture<>());
    waiting.add(entry);
    notifyAll();
    return entry.written();
  }

  /** Refuses new values, and waits up to ten seconds for those it has taken to be written. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    worker.awaitEnd();
  }

  private void run() {
    for (List<Entry<T>> entries = next(); !entries.isEmpty(); entries = next()) {
      try {
        writer.handle(entries.stream().map(Entry::value).toList());
        entries.forEach(entry -> entry.written().complete(null));
      } catch (Throwable failure) {
        entries.forEach(entry -> entry.written().completeExceptionally(failure));
      }
    }
  }

  /** Waits for a batch, which is empty only when the batcher is closed and drained. */
  private synchronized List<Entry<T>> next() {
    var entries = new ArrayList<Entry<T>>();
    while (entries.size() < batch) {
      Entry<T> entry = waiting.poll();
      if (entry != null) {
        if (!entry.written().isDone()) {
          entries.add(entry);
        }
      } else if (closed || !entries.isEmpty()) {
        break;
      } else {
        try {
          wait();
        } catch (InterruptedException e) {
          // Only a writer can have set the flag. Callers depend on this thread until close.
        }
      }
    }
    return entries;
  }
}
