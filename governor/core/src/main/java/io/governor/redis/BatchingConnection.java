package io.governor.redis;

import io.governor.core.time.JvmVitals;
import io.governor.core.time.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One connection, and the thread that sends on it all the calls that are waiting, in order.
 *
 * <p>Waking that thread, and being woken by it, costs a caller more than the round trip itself. So
 * a caller that finds the connection idle makes the round trip on its own thread.
 */
final class BatchingConnection implements AutoCloseable {
  /** Keeps one run of the script, during which Redis serves nobody else, near a millisecond. */
  private static final int LARGEST_BATCH = 256;

  private static final int MOST_WAITING = 32_768;

  /** From this many callers in a batch on, each yields a few times before it sleeps. */
  private static final int MANY_CALLERS = 4;

  private static final int MOST_YIELDS = 16;

  private final BlockingQueue<Call> waiting = new LinkedBlockingQueue<>(MOST_WAITING);

  /** The calls that were offered and are not yet answered. No call may overtake them. */
  private final AtomicInteger unanswered = new AtomicInteger();

  /** Held for a round trip, by the sender or by a caller. */
  private final ReentrantLock inUse = new ReentrantLock();

  private final Connection redis;
  private final BiConsumer<Connection, List<Call>> exchange;
  private final Thread sender;

  /** The size of the latest large batch, halved with each batch since. Only the sender writes. */
  private volatile int callers;

  /** The exchange settles the answer of every call that it is given, and does not throw. */
  BatchingConnection(Connection redis, BiConsumer<Connection, List<Call>> exchange) {
    this.redis = redis;
    this.exchange = exchange;
    sender = Threads.named("redis").newThread(this::send);
    sender.start();
  }

  /** False if too many are waiting. */
  boolean offer(Call call) {
    unanswered.incrementAndGet();
    boolean taken = waiting.offer(call);
    if (!taken) {
      unanswered.decrementAndGet();
    }
    return taken;
  }

  /**
   * Makes the round trip on this thread if the connection is idle, and tells whether it did. While
   * callers are many it declines, since they are served faster in batches. A virtual thread is
   * declined too, because an interrupt would close the socket under it.
   */
  boolean exchangeIfIdle(Call call) {
    if (callers >= MANY_CALLERS
        || unanswered.get() > 0
        || JvmVitals.isOnVirtualThread()
        || !inUse.tryLock()) {
      return false;
    }
    try {
      exchange.accept(redis, List.of(call));
      return true;
    } finally {
      inUse.unlock();
    }
  }

  /** Sets how long a round trip waits for its answer. Call it before any caller has this. */
  void setTimeout(Duration timeout) {
    redis.setSoTimeout((int) Math.max(1, timeout.toMillis()));
  }

  /**
   * Lets other threads run for a few turns, in case the answer comes meanwhile. To put many callers
   * to sleep and wake each again takes longer than their round trip.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  void spinFor(Call call) {
    for (int turn = 0;
        callers >= MANY_CALLERS && turn < MOST_YIELDS && !call.answer().isDone();
        turn++) {
      Thread.yield();
    }
  }

  @Override
  public void close() {
    Threads.stop(sender);
    try {
      redis.close();
    } catch (JedisException alreadyBroken) {
      // Jedis closes the socket even when it cannot flush it.
    }
  }

  /** Yields once, so that callers who have just been answered can join the next batch. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  private void letCallersGather() {
    if (callers >= MANY_CALLERS) {
      Thread.yield();
    }
  }

  private void send() {
    var batch = new ArrayList<Call>();
    try {
      while (true) {
        batch.add(waiting.take());
        letCallersGather();
        inUse.lock();
        try {
          waiting.drainTo(batch, LARGEST_BATCH - 1);
          int faded = callers / 2;
          callers = Math.max(batch.size(), faded);
          exchange.accept(redis, batch);
        } finally {
          inUse.unlock();
        }
        unanswered.addAndGet(-batch.size());
        batch.clear();
      }
    } catch (InterruptedException closed) {
      waiting.forEach(call -> call.answer().cancel(false));
    }
  }
}
