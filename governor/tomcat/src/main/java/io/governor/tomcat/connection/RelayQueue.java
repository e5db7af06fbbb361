package io.governor.tomcat.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The workers' queue, which wakes them one at a time, the most recently used first.
 *
 * <p>Waking a thread costs more than refusing a request. Tomcat's queue wakes one for every task,
 * and the one that has slept longest. Here, while one is waking, no other is woken: a worker that
 * finishes meanwhile takes the next task itself. Whoever takes a task and sees more wakes the next
 * worker, so no task waits behind one that blocks.
 *
 * <p>New threads are made in the same way, one at a time, and only if no worker is idle. None is
 * woken or made while many are inside Governor's own decision: they can only be waiting for each
 * other or for the processors, and more of them would keep both from the requests that run.
 *
 * <p>A task may be offered just as the waking worker finds the queue empty. That worker clears
 * {@code waking} before it looks, and the offer reads it after adding, so one of them sees the
 * other.
 */
final class RelayQueue extends TaskQueue {
  private static final long serialVersionUID = 1;

  /** Enough that decisions which ask Redis still share its round trips. */
  static final int MOST_DECIDING = 32;

  /** The first task of a new thread, which does nothing. */
  private static final Runnable START = Thread::onSpinWait;

  /** It holds the tasks. The inherited list, which has one order only, stays empty. */
  private final transient TaskOrder tasks = new TaskOrder(System::nanoTime);

  private final transient ThreadLocal<Boolean> isUrgent = ThreadLocal.withInitial(() -> false);
  private final transient Deque<Thread> idle = new ArrayDeque<>();

  private final transient AtomicInteger threads = new AtomicInteger();
  private final transient AtomicInteger deciding = new AtomicInteger();
  private transient volatile @Nullable ThreadPoolExecutor pool;

  /** The thread that is being woken, or {@link #START} while a new one starts. */
  private transient volatile @Nullable Object waking;

  /** Makes the pool whose queue this is. */
  ThreadPoolExecutor newPool(int least, int most, long idleMillis, ThreadFactory factory) {
    var made =
        new ThreadPoolExecutor(
            least,
            most,
            idleMillis,
            MILLISECONDS,
            this,
            worker -> factory.newThread(() -> run(worker)));
    setParent(made);
    pool = made;
    return made;
  }

  void beginDeciding() {
    deciding.incrementAndGet();
  }

  void endDeciding() {
    if (deciding.getAndDecrement() == MOST_DECIDING) {
      relayIf(!isEmpty());
    }
  }

  /** Any task that the action submits goes ahead of the others. */
  void urgently(Runnable action) {
    boolean before = isUrgent.get();
    isUrgent.set(true);
    try {
      action.run();
    } finally {
      isUrgent.set(before);
    }
  }

  boolean isBehind() {
    return tasks.isBehind();
  }

  /** A task that was taken late has turned out to have nothing left to do. */
  void noteDropped() {
    tasks.repeatTurnOfOldest();
  }

  /** The pool answers a task that is turned down by starting a thread for it. */
  @Override
  public boolean offer(Runnable task) {
    if (task == START) {
      return false;
    }
    tasks.add(task, isUrgent.get());
    return relayIf(true);
  }

  /** The pool comes here with a task for which it could not start a thread after all. */
  @Override
  public boolean force(Runnable task) {
    started();
    ThreadPoolExecutor workers = pool;
    if (workers == null || workers.isShutdown()) {
      throw new RejectedExecutionException("the workers have stopped");
    }
    tasks.add(task, isUrgent.get());
    synchronized (idle) {
      if (idle.isEmpty()) {
        return true;
      }
    }
    return relayIf(true);
  }

  private void run(Runnable worker) {
    threads.incrementAndGet();
    try {
      started();
      relayIf(!isEmpty());
      worker.run();
    } finally {
      threads.decrementAndGet();
      relayIf(!isEmpty());
    }
  }

  private void started() {
    synchronized (idle) {
      waking = waking == START ? null : waking;
    }
  }

  @Override
  public int size() {
    return tasks.size();
  }

  @Override
  public @Nullable Runnable poll() {
    return tasks.next();
  }

  /** A pool that stops at once empties its queue with this. */
  @Override
  public int drainTo(Collection<? super Runnable> into) {
    int count = 0;
    for (Runnable task; (task = poll()) != null; count++) {
      into.add(task);
    }
    return count;
  }

  @Override
  public Runnable take() throws InterruptedException {
    Runnable task;
    do {
      task = poll(1, TimeUnit.HOURS);
    } while (task == null);
    return task;
  }

  @Override
  public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
    Runnable task = poll();
    if (task == null) {
      long deadline = System.nanoTime() + unit.toNanos(timeout);
      while (task == null && sleep(deadline)) {
        task = poll();
      }
    }
    if (task == null) {
      task = super.poll(0, NANOSECONDS); // Also where Tomcat renews a thread after an undeploy.
    }
    relayIf(!isEmpty());
    return task;
  }

  /** Returns whether there may be a task, and false once the deadline has passed. */
  private boolean sleep(long deadline) throws InterruptedException {
    Thread self = Thread.currentThread();
    synchronized (idle) {
      if (!isEmpty()) {
        return true;
      }
      idle.push(self);
    }
    long left = deadline - System.nanoTime();
    for (;
        !self.equals(waking) && left > 0 && !self.isInterrupted();
        left = deadline - System.nanoTime()) {
      LockSupport.parkNanos(this, left);
    }
    synchronized (idle) {
      if (self.equals(waking)) {
        waking = null;
      } else {
        idle.removeLastOccurrence(self);
      }
    }
    if (Thread.interrupted()) {
      relayIf(!isEmpty());
      throw new InterruptedException();
    }
    return left > 0;
  }

  private boolean relayIf(boolean hasTask) {
    ThreadPoolExecutor workers = pool;
    if (!hasTask || waking != null || deciding.get() >= MOST_DECIDING || workers == null) {
      return hasTask;
    }
    Object next = null;
    synchronized (idle) {
      if (waking == null) {
        next = idle.poll();
        next = next == null && threads.get() < workers.getMaximumPoolSize() ? START : next;
        waking = next;
      }
    }
    if (next instanceof Thread sleeper) {
      LockSupport.unpark(sleeper);
    } else if (next != null) {
      startThread(workers);
    }
    return true;
  }

  private void startThread(ThreadPoolExecutor workers) {
    try {
      workers.execute(START);
    } catch (RejectedExecutionException | OutOfMemoryError e) {
      started(); // The pool has stopped, or the system has no more threads. Those that exist go on.
    }
  }
}
