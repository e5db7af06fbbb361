package io.governor.redis;

import io.governor.core.time.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** One connection, and the thread that sends on it all the calls that are waiting, in order. */
final class BatchingConnection implements AutoCloseable {
  /** Keeps one run of the script, during which Redis serves nobody else, near a millisecond. */
  private static final int LARGEST_BATCH = 256;

  private static final int MOST_WAITING = 32_768;

  /** From this many callers in a batch, each gives way so many times before it sleeps. */
  private static final int MANY_CALLERS = 4;

  private static final int MOST_YIELDS = 16;

  private final BlockingQueue<Call> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final Jedis redis;
  private final Thread sender;

  /** The size of the latest large batch, halved with each batch since. Only the sender writes. */
  private volatile int callers;

  /** The exchange settles the answer of every call that it is given, and does not throw. */
  BatchingConnection(Jedis redis, BiConsumer<Jedis, List<Call>> exchange) {
    this.redis = redis;
    sender = Threads.named("redis").newThread(() -> send(exchange));
    sender.start();
  }

  /** False if too many are waiting. */
  boolean offer(Call call) {
    return waiting.offer(call);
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

  /** Those who have just been answered are often about to ask again. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  private void letCallersGather() {
    if (callers >= MANY_CALLERS) {
      Thread.yield();
    }
  }

  private void send(BiConsumer<Jedis, List<Call>> exchange) {
    var batch = new ArrayList<Call>();
    try {
      while (true) {
        batch.add(waiting.take());
        letCallersGather();
        waiting.drainTo(batch, LARGEST_BATCH - 1);
        int faded = callers / 2;
        callers = Math.max(batch.size(), faded);
        exchange.accept(redis, batch);
        batch.clear();
      }
    } catch (InterruptedException closed) {
      waiting.forEach(call -> call.answer().cancel(false));
    }
  }
}
