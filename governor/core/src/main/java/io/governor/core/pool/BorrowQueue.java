package io.governor.core.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.bulkhead.PoolTurns;
import io.governor.core.bulkhead.Turn;
import io.governor.core.http.Refusal;
import io.governor.core.time.Ticker;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Blocks a borrowing thread until the bulkheads give it a turn at the pool's connections.
 *
 * <p>Threads that each hold one connection and wait for a second can deadlock a pool, and HikariCP
 * lets them time out. Here such a thread goes first, and the one that would complete the deadlock
 * is refused at once.
 */
final class BorrowQueue {
  private static final long LOOK_AGAIN_NANOS = MILLISECONDS.toNanos(50);

  enum Outcome {
    TAKEN,
    TIMED_OUT,
    REFUSED,
    DEADLOCK
  }

  private final PoolTurns turns;
  private final Ticker clock;

  /** Every lease that waits or holds. There are no more of them than threads and connections. */
  private final Map<Lease, Turn> leases = new ConcurrentHashMap<>();

  /** How many connections each thread holds or waits for. */
  private final Map<Thread, Integer> holders = new ConcurrentHashMap<>();

  private final Set<Thread> waitingForAnother = new HashSet<>();
  private volatile long reclaimedAt;

  BorrowQueue(PoolTurns turns, Ticker clock) {
    this.turns = turns;
    this.clock = clock;
    reclaimedAt = clock.nanos() - LOOK_AGAIN_NANOS;
  }

  int inUse() {
    return (int) leases.values().stream().filter(Turn::isGranted).count();
  }

  int waiting() {
    return (int) leases.values().stream().filter(Turn::isWaiting).count();
  }

  /** Waits for a turn. The caller must end the lease, whatever the outcome. */
  Outcome take(Lease lease, long timeoutNanos) throws InterruptedException {
    if (holders.containsKey(lease.thread)) {
      reclaimClosed();
    }
    boolean nested = holders.containsKey(lease.thread);
    Borrower borrower = lease.borrower;
    Turn turn = turns.ask(borrower == null ? null : borrower.ticket(), nested);
    leases.put(lease, turn);
    holders.merge(lease.thread, 1, Integer::sum);
    Outcome outcome = turn.isGranted() ? Outcome.TAKEN : await(lease, turn, nested, timeoutNanos);
    if (outcome != Outcome.TAKEN) {
      giveBack(lease);
    }
    Refusal refusal = turn.refusal();
    if (borrower != null && refusal != null) {
      borrower.failed(refusal);
    }
    return outcome;
  }

  void giveBack(Lease lease) {
    Turn turn = leases.remove(lease);
    if (turn != null) {
      holders.computeIfPresent(lease.thread, (thread, held) -> held == 1 ? null : held - 1);
      turn.close();
    }
  }

  void resize(int connections) {
    turns.resize(connections);
  }

  private Outcome await(Lease lease, Turn turn, boolean nested, long timeoutNanos)
      throws InterruptedException {
    try {
      for (long now = clock.nanos(); turn.isWaiting(); now = clock.nanos()) {
        if (now - reclaimedAt >= LOOK_AGAIN_NANOS) {
          reclaimClosed();
          continue;
        }
        if (nested && completesDeadlock(lease.thread)) {
          return Outcome.DEADLOCK;
        }
        long left = timeoutNanos - (now - lease.askedAt);
        if (left <= 0) {
          return Outcome.TIMED_OUT;
        }
        turn.await(Math.min(left, LOOK_AGAIN_NANOS));
      }
      return turn.isGranted() ? Outcome.TAKEN : Outcome.REFUSED;
    } finally {
      if (nested) {
        stopWaitingForAnother(lease.thread);
      }
    }
  }

  /**
   * Whether every holder now waits for another connection. A single waiting thread is no deadlock,
   * since it may have handed its connections to other threads.
   */
  private synchronized boolean completesDeadlock(Thread thread) {
    waitingForAnother.add(thread);
    boolean stuck =
        waitingForAnother.size() > 1
            && leases.entrySet().stream()
                .filter(lease -> lease.getValue().isGranted())
                .allMatch(lease -> isWaitingForAnother(lease.getKey().thread));
    return stuck && waitingForAnother.remove(thread);
  }

  /** A thread whose turn has just come is still listed, but no longer waits. */
  private boolean isWaitingForAnother(Thread thread) {
    return waitingForAnother.contains(thread)
        && leases.entrySet().stream()
            .anyMatch(lease -> lease.getKey().thread == thread && lease.getValue().isWaiting());
  }

  private synchronized void stopWaitingForAnother(Thread thread) {
    waitingForAnother.remove(thread);
  }

  /** Ends the leases whose connection was unwrapped and then closed, which bypasses the lease. */
  private void reclaimClosed() {
    reclaimedAt = clock.nanos();
    leases.keySet().stream().filter(Lease::isClosedUnderneath).toList().forEach(Lease::end);
  }
}
