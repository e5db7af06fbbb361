package io.governor.bench.simulation;

import java.util.ArrayDeque;

/** So many of something, given out first come first served: threads, connections, or a lock. */
final class Slots {
  private final VirtualClock clock;
  private final ArrayDeque<Runnable> waiters = new ArrayDeque<>();
  private int free;

  Slots(VirtualClock clock, int count) {
    this.clock = clock;
    free = count;
  }

  void take(Runnable then) {
    if (free > 0) {
      free--;
      then.run();
    } else {
      waiters.add(then);
    }
  }

  void giveBack() {
    if (waiters.isEmpty()) {
      free++;
    } else {
      clock.after(0, waiters.remove());
    }
  }
}
