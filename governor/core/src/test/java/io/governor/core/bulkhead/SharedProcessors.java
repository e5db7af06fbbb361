package io.governor.core.bulkhead;

import io.governor.core.time.ManualTime;
import java.util.ArrayDeque;
import java.util.Queue;

/** Processors that take their tasks in turn, a millisecond at a time, as a kernel has them do. */
final class SharedProcessors {
  static final int COUNT = 2;
  private static final long SLICE_NANOS = 1_000_000;

  private record Task(long leftNanos, Runnable then) {}

  private final ManualTime time;
  private final Queue<Task> ready = new ArrayDeque<>();
  private int idle = COUNT;
  private long usedNanos;

  SharedProcessors(ManualTime time) {
    this.time = time;
  }

  long usedNanos() {
    return usedNanos;
  }

  void compute(double nanos, Runnable then) {
    if (nanos < 1) {
      then.run();
    } else {
      ready.add(new Task((long) nanos, then));
      dispatch();
    }
  }

  private void dispatch() {
    for (; idle > 0 && !ready.isEmpty(); idle--) {
      Task task = ready.remove();
      long slice = Math.min(SLICE_NANOS, task.leftNanos());
      time.after(
          slice,
          () -> {
            usedNanos += slice;
            idle++;
            compute((double) (task.leftNanos() - slice), task.then());
            dispatch();
          });
    }
  }
}
