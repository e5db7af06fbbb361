package io.governor.admin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last five minutes of traffic, given the totals once a second. Thread-safe. */
final class History {
  private static final int MOMENTS = 300;

  /** Current figures cover this many seconds, so that they are steady enough to read. */
  static final int PRESENT = 3;

  private final Deque<TrafficPoint> moments = new ArrayDeque<>();
  private final Deque<Totals> latest = new ArrayDeque<>();

  History(Totals atStart) {
    latest.add(atStart);
  }

  /** Returns what was counted since the last call. */
  synchronized Totals add(long atMillis, Totals now, int waiting) {
    Totals second = now.since(latest.getLast());
    moments.add(TrafficPoint.of(atMillis, second, waiting));
    latest.add(now);
    if (moments.size() > MOMENTS) {
      moments.removeFirst();
    }
    if (latest.size() > PRESENT) {
      latest.removeFirst();
    }
    return second;
  }

  /** What was counted in the few seconds up to these totals. */
  synchronized Totals present(Totals now) {
    return now.since(latest.getFirst());
  }

  synchronized List<TrafficPoint> moments() {
    return List.copyOf(moments);
  }
}
