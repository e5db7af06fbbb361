package io.governor.queue.table;

import io.governor.queue.BatchHandler;
import io.governor.queue.Item;
import io.governor.queue.QueueException;
import io.governor.queue.thread.Worker;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers batches from a queue's table to one handler, on a thread of its own.
 *
 * <p>It claims items first and asks the pace afterwards. A slot is then held for no longer than the
 * handler runs, and the database's latency takes nothing off the rate.
 */
final class DeliveryWorker {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** What all workers of one queue share. */
  record Shared(
      QueueTable table,
      Supplier<Binding> binding,
      Signal work,
      Signal room,
      ThrottledLog databaseFailures,
      ThrottledLog handlerFailures) {}

  private final Shared shared;
  private final BatchHandler<Item> handler;
  private final Worker worker;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile List<Item> held = List.of();

  DeliveryWorker(String name, Shared shared, BatchHandler<Item> handler) {
    this.shared = shared;
    this.handler = handler;
    worker = new Worker(name, Thread.currentThread().getContextClassLoader(), this::run);
  }

  void start() {
    worker.start();
  }

  /** The items whose leases must be kept alive. */
  List<Item> held() {
    return held;
  }

  void stop() {
    stopped.countDown();
    shared.work().raise();
  }

  void awaitEnd() {
    worker.awaitEnd();
  }

  private void run() {
    for (long mark = shared.work().mark(); running(); mark = shared.work().mark()) {
      try {
        step(mark);
      } catch (InterruptedException e) {
        // Only a handler can have set the flag, and delivery goes on until it is stopped.
      } catch (RuntimeException | Error e) {
        shared.databaseFailures().add(e);
        pause(PAUSE_NANOS);
      }
    }
    settle(held.size(), shared.table()::release);
  }

  private void step(long mark) throws InterruptedException {
    Binding binding = shared.binding().get();
    if (!binding.inForce()) {
      settle(held.size(), shared.table()::release);
      shared.work().awaitAfter(mark);
    } else if (!held.isEmpty()) {
      deliver(binding.pace());
    } else {
      held = shared.table().claim();
      if (held.isEmpty()) {
        shared.work().awaitAfter(mark);
      }
    }
  }

  private void deliver(@Nullable Pace pace) {
    Pace.Slots slots = pace == null ? null : pace.take(held.size());
    if (slots != null && slots.count() == 0) {
      // In short steps, since a reload may bring a quicker pace.
      pause(Math.min(slots.retryAfterNanos(), PAUSE_NANOS));
      return;
    }
    int count = slots == null ? held.size() : slots.count();
    Throwable failure = handle(held.subList(0, count));
    if (slots != null) {
      slots.finish(count);
    }
    if (failure == null) {
      settle(count, shared.table()::complete);
      shared.room().raise();
    } else {
      shared.handlerFailures().add(failure);
      settle(count, items -> shared.table().fail(items, ThrottledLog.describe(failure)));
    }
  }

  private @Nullable Throwable handle(List<Item> batch) {
    try {
      handler.handle(batch);
      return null;
    } catch (Throwable failure) {
      return failure;
    } finally {
      // A flag left behind would fail the database calls that follow.
      Thread.interrupted();
    }
  }

  /**
   * Records what became of the first {@code count} held items, and keeps trying while the database
   * is away. If it must give up, their leases run out and they are delivered again.
   */
  private void settle(int count, Consumer<List<Item>> outcome) {
    List<Item> items = held.subList(0, count);
    held = List.copyOf(held.subList(count, held.size()));
    while (!items.isEmpty()) {
      try {
        outcome.accept(items);
        return;
      } catch (QueueException e) {
        shared.databaseFailures().add(e);
        if (!running()) {
          return;
        }
        pause(PAUSE_NANOS);
      }
    }
  }

  private boolean running() {
    return stopped.getCount() > 0;
  }

  private void pause(long nanos) {
    try {
      var unused = stopped.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      // A shorter pause does no harm.
    }
  }
}
