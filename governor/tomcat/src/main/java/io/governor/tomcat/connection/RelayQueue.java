package io.governor.tomcat.connection;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.tomcat.util.threads.TaskQueue;
import org.jspecify.annotations.Nullable;

/**
 * The workers' queue, which wakes them one at a time, the most recently used first.
 *
 * <p>Waking a thread costs more than refusing a request. Tomcat's queue wakes one for every task,
 * and the one that has slept longest. Here, while one is waking, no other is woken: a worker that
 * finishes meanwhile takes the next task itself. Whoever takes a task and sees more wakes the next
 * worker, so no task waits behind one that blocks.
 *
 * <p>A task may be offered just as the waking worker finds the queue empty. That worker clears
 * {@code waking} before it looks, and the offer reads it after adding, so one of them sees the
 * other.
 */
final class RelayQueue extends TaskQueue {
  private static final long serialVersionUID = 1;

  private final transient Deque<Thread> idle = new ArrayDeque<>();
  private transient volatile @Nullable Thread waking;

  @Override
  public boolean offer(Runnable task) {
    return relayIf(super.offer(task));
  }

  @Override
  public boolean force(Runnable task) {
    return relayIf(super.force(task));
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
    if (hasTask && waking == null) {
      Thread next = null;
      synchronized (idle) {
        if (waking == null) {
          next = idle.poll();
          waking = next;
        }
      }
      LockSupport.unpark(next);
    }
    return hasTask;
  }
}
