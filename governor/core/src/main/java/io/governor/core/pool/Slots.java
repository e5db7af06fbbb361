package io.governor.core.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.governor.core.time.Ticker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Turns at a pool's connections: first come first served, under a size that can change. HikariCP
 * gives neither, and lets threads that each hold one connection wait for a second until they time
 * out. Here such a thread goes first; the last one to close the circle is refused at once; and for
 * a while afterwards, connections are kept back so that the circle cannot close again.
 *
 * <p>Waiters are threads, so their number is bounded by the threads that there are.
 */
final class Slots {
  private static final long REMEMBER_NESTING_NANOS = MINUTES.toNanos(5);
  private static final long LOOK_AGAIN_NANOS = MILLISECONDS.toNanos(50);

  enum Outcome {
    TAKEN,
    TIMED_OUT,
    DEADLOCK
  }

  private record Waiter(Lease lease, boolean holdsOne, Condition turn) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
  private final List<Lease> leases = new ArrayList<>();
  private final Ticker clock;
  private int size;
  private int keptBack;
  private long nestedAt;
  private volatile int inUse;
  private volatile int waiting;

  Slots(int size, Ticker clock) {
    this.size = size;
    this.clock = clock;
  }

  int inUse() {
    return inUse;
  }

  int waiting() {
    return waiting;
  }

  Outcome take(Lease lease, long timeoutNanos) throws InterruptedException {
    lock.lock();
    try {
      int held = heldBy(lease.thread);
      if (held > 0) {
        reclaimClosed();
        held = heldBy(lease.thread);
      }
      noteNesting(held);
      if ((held > 0 || waiters.isEmpty()) && hasRoom(held > 0)) {
        grant(lease);
        return Outcome.TAKEN;
      }
      return await(new Waiter(lease, held > 0, lock.newCondition()), timeoutNanos);
    } finally {
      lock.unlock();
    }
  }

  void giveBack(Lease lease) {
    lock.lock();
    try {
      leases.remove(lease);
      grantTurns();
    } finally {
      lock.unlock();
    }
  }

  List<Lease> leases() {
    lock.lock();
    try {
      return List.copyOf(leases);
    } finally {
      lock.unlock();
    }
  }

  void resize(int newSize) {
    lock.lock();
    try {
      size = newSize;
      grantTurns();
    } finally {
      lock.unlock();
    }
  }

  private Outcome await(Waiter waiter, long timeoutNanos) throws InterruptedException {
    if (waiter.holdsOne()) {
      waiters.addFirst(waiter);
    } else {
      waiters.addLast(waiter);
    }
    try {
      long left = timeoutNanos;
      for (reclaimClosed(); !leases.contains(waiter.lease()); reclaimIfFirst(waiter)) {
        if (waiter.holdsOne() && everyHolderWaits()) {
          return Outcome.DEADLOCK;
        }
        if (left <= 0) {
          return Outcome.TIMED_OUT;
        }
        long slice = Math.min(left, LOOK_AGAIN_NANOS);
        left -= slice - waiter.turn().awaitNanos(slice);
      }
      return Outcome.TAKEN;
    } catch (InterruptedException e) {
      leases.remove(waiter.lease()); // Its turn may have come in the same instant.
      throw e;
    } finally {
      waiters.remove(waiter);
      grantTurns();
    }
  }

  private void grantTurns() {
    for (Waiter next; (next = waiters.peekFirst()) != null && hasRoom(next.holdsOne()); ) {
      waiters.removeFirst();
      grant(next.lease());
      next.turn().signal();
    }
    inUse = leases.size();
    waiting = waiters.size();
  }

  private void grant(Lease lease) {
    leases.add(lease);
    inUse = leases.size();
  }

  private boolean hasRoom(boolean holdsOne) {
    return leases.size() < (holdsOne ? size : Math.max(1, size - keptBack));
  }

  private int heldBy(Thread thread) {
    int held = 0;
    for (Lease lease : leases) {
      held += lease.thread == thread ? 1 : 0;
    }
    return held;
  }

  /** One spare connection lets a holder finish, and what that returns lets the next. */
  private void noteNesting(int held) {
    if (held > 0) {
      keptBack = 1;
      nestedAt = clock.nanos();
    } else if (keptBack > 0 && clock.nanos() - nestedAt > REMEMBER_NESTING_NANOS) {
      keptBack = 0;
    }
  }

  /** A lone thread may have handed its connections to others, so it is left to wait. */
  private boolean everyHolderWaits() {
    List<Thread> stuck =
        waiters.stream().filter(Waiter::holdsOne).map(w -> w.lease().thread).toList();
    return stuck.size() > 1 && leases.stream().allMatch(lease -> stuck.contains(lease.thread));
  }

  private void reclaimIfFirst(Waiter waiter) {
    if (waiter.equals(waiters.peekFirst())) {
      reclaimClosed();
    }
  }

  /** Code that closes {@code statement.getConnection()} goes around the lease. */
  private void reclaimClosed() {
    List<Lease> closed = leases.stream().filter(Lease::isClosedUnderneath).toList();
    closed.forEach(Lease::end);
    grantTurns();
  }
}
