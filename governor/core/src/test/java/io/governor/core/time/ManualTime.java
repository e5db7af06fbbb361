package io.governor.core.time;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that moves only when told to, and runs the tasks that fall due on the way. */
public final class ManualTime implements Scheduler {
  private record Task(long due, long order, Runnable body) {}

  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::due).thenComparingLong(Task::order));
  // Starts below zero, as System.nanoTime may.
  private volatile long now = -5_000_000_000L;
  private long scheduled;

  @Override
  public long nanos() {
    return now;
  }

  @Override
  public synchronized Alarm after(long delayNanos, Runnable body) {
    var task = new Task(now + delayNanos, scheduled++, body);
    tasks.add(task);
    return () -> cancel(task);
  }

  public void advance(Duration duration) {
    advanceNanos(duration.toNanos());
  }

  public void advanceNanos(long nanos) {
    long end = now + nanos;
    for (Task task = nextDueBy(end); task != null; task = nextDueBy(end)) {
      now = Math.max(now, task.due());
      task.body().run();
    }
    now = end;
  }

  private synchronized void cancel(Task task) {
    tasks.remove(task);
  }

  private synchronized Task nextDueBy(long end) {
    return tasks.isEmpty() || tasks.peek().due() > end ? null : tasks.poll();
  }
}
