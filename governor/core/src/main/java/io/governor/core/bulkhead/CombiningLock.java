package io.governor.core.bulkhead;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * A lock whose holder also makes the changes of the threads that wait for it (Hendler and others,
 * "Flat Combining", 2010). It is not reentrant.
 *
 * <p>An ordinary lock wakes its waiters one after another, and on a busy machine each of them first
 * waits for a processor. Threads that have a connection to give back would queue there for hundreds
 * of milliseconds, just when the pool is needed most.
 *
 * <p>A thread lists its change before it tries the lock, and the holder looks at the list again
 * after it has let go. So one of the two always makes the change.
 */
final class CombiningLock {
  /** A holder that is running lets go sooner than a thread can sleep and wake. */
  private static final int SPINS = 64;

  private final AtomicBoolean held = new AtomicBoolean();

  /** There is at most one for each thread. */
  private final Queue<Runnable> waitingChanges = new ConcurrentLinkedQueue<>();

  private List<Runnable> toRunAfterwards = new ArrayList<>();

  /** Makes a change under the lock, on this thread or another, and returns its result. */
  <T> T compute(Supplier<T> change) {
    for (int spin = 0; spin < SPINS; spin++) {
      if (tryLock()) {
        try {
          return change.get();
        } finally {
          combineAndUnlock();
        }
      }
      Thread.onSpinWait();
    }
    var outcome = new CompletableFuture<Supplier<T>>();
    waitingChanges.add(
        () -> {
          Supplier<T> made = outcomeOf(change);
          runAfterwards(() -> outcome.complete(made));
        });
    if (tryLock()) {
      combineAndUnlock();
    }
    return outcome.join().get();
  }

  /** A change calls this with work that must not find the lock held, such as waking a thread. */
  void runAfterwards(Runnable work) {
    toRunAfterwards.add(work);
  }

  private boolean tryLock() {
    return !held.get() && held.compareAndSet(false, true);
  }

  private void combineAndUnlock() {
    do {
      List<Runnable> afterwards = List.of();
      try {
        for (Runnable change; (change = waitingChanges.poll()) != null; ) {
          change.run();
        }
        if (!toRunAfterwards.isEmpty()) {
          afterwards = toRunAfterwards;
          toRunAfterwards = new ArrayList<>();
        }
      } finally {
        held.set(false);
      }
      afterwards.forEach(Runnable::run);
    } while (!waitingChanges.isEmpty() && tryLock());
  }

  /** Makes the change. What it throws belongs to the thread that asked for it. */
  private static <T> Supplier<T> outcomeOf(Supplier<T> change) {
    try {
      T result = change.get();
      return () -> result;
    } catch (RuntimeException | Error failure) {
      return () -> {
        throw failure;
      };
    }
  }
}
