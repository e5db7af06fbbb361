package io.governor.bench.simulation;

import io.governor.core.time.Scheduler;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** A clock that jumps from one task to the next. */
final class VirtualClock implements Scheduler {
  private static final class Task implements Comparable<Task>, Alarm {
    final long due;
    final long order;
    @Nullable Runnable body;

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
  private long now;
  private long scheduled;

  @Override
  public long nanos() {
    return now;
  }

  double seconds() {
    return now / 1e9;
  }

  @Override
  public Alarm after(long delayNanos, Runnable body) {
    var task = new Task(now + delayNanos, scheduled++, body);
    tasks.add(task);
    return task;
  }

  /** Runs the body after so many seconds, or at once if that is no time at all. */
  void sleep(double seconds, Runnable body) {
    if (seconds > 0) {
      after((long) Math.ceil(seconds * 1e9), body);
    } else {
      body.run();
    }
  }

  /** Runs tasks until none is left. */
  void run() {
    for (Task task; (task = tasks.poll()) != null; ) {
      Runnable body = task.body;
      if (body != null) {
        now = task.due;
        body.run();
      }
    }
  }
}
