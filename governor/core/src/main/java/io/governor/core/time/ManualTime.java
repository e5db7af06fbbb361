package io.governor.core.time;

import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A clock for simulations and tests. It moves only when told to, and runs the tasks that fall due
 * on the way. One thread moves it; any may read it or add a task.
 */
public class ManualTime implements Scheduler {
  /** Its date when it is made. */
  public static final Instant START = Instant.parse("2030-06-18T02:00:00Z");

  private static final class Task implements Comparable<Task>, Alarm {
    final long due;
    final long order;
    volatile @Nullable Runnable body;

    Task(long due, long order, Runnable body) {
      this.due = due;
      this.order = order;
      this.body = body;
    }

    @Override
    public int compareTo(Task other) {
      return due != other.due ? Long.compare(due, other.due) : Long.compare(order, other.order);
    }

    @Override
    public void cancel() {
      body = null;
    }
  }

  private final PriorityQueue<Task> tasks = new PriorityQueue<>();
  private final long epochAtZero;
  private volatile long now;
  private long scheduled;

  /** Starts below zero, as {@link System#nanoTime} may. */
  public ManualTime() {
    this(-5_000_000_000L);
  }

  public ManualTime(long startNanos) {
    now = startNanos;
    epochAtZero = Duration.between(Instant.EPOCH, START).toNanos() - startNanos;
  }

  @Override
  public final long nanos() {
    return now;
  }

  @Override
  public final long epochNanos() {
    return epochAtZero + now;
  }

  @Override
  public final synchronized Alarm after(long delayNanos, Runnable body) {
    var task = new Task(now + delayNanos, scheduled++, body);
    tasks.add(task);
    return task;
  }

  public final void advance(Duration duration) {
    advanceNanos(duration.toNanos());
  }

  public final void advanceNanos(long nanos) {
    long end = now + nanos;
    runUntil(end);
    now = end;
  }

  /** Jumps from one task to the next, until none is left. */
  public final void run() {
    runUntil(Long.MAX_VALUE);
  }

  private void runUntil(long end) {
    for (Task task = nextDueBy(end); task != null; task = nextDueBy(end)) {
      Runnable body = task.body;
      if (body != null) {
        now = Math.max(now, task.due);
        body.run();
      }
    }
  }

  private synchronized @Nullable Task nextDueBy(long end) {
    Task first = tasks.peek();
    return first == null || first.due > end ? null : tasks.poll();
  }
}
