package io.governor.core.limit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** How many requests each key has running. When it is full, a key that has none is refused. */
final class RunningCounts {
  private static final int KEY_BYTES = 80;

  private final LongSupplier mostBytes;
  private final Map<Long, Integer> running = new HashMap<>();

  RunningCounts(LongSupplier mostBytes) {
    this.mostBytes = mostBytes;
  }

  synchronized Reservation enter(long id, int permits) {
    int others = running.getOrDefault(id, 0);
    if (others >= permits || (others == 0 && running.size() > mostBytes.getAsLong() / KEY_BYTES)) {
      return Reservation.refuse(Counts.ASK_AGAIN_NANOS, 0);
    }
    running.put(id, others + 1);
    return Reservation.admit(0, permits - others - 1L, 0, used -> leave(id));
  }

  synchronized long keys() {
    return running.size();
  }

  private synchronized void leave(long id) {
    running.computeIfPresent(id, (key, count) -> count == 1 ? null : count - 1);
  }
}
