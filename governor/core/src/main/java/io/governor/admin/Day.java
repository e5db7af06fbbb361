package io.governor.admin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last 24 hours of traffic by the minute, given the totals once a second. Not thread-safe. */
final class Day {
  private static final int MINUTES = 24 * 60;
  private static final long MINUTE_MILLIS = 60_000;

  /** The last entry is the current minute, and is replaced each second. */
  private final Deque<TrafficPoint> minutes = new ArrayDeque<>();

  private long beganAtMillis;
  private Totals atBeginning;
  private int mostWaiting;
  private boolean begun;

  Day(long atMillis, Totals atStart) {
    beganAtMillis = atMillis;
    atBeginning = atStart;
  }

  void add(long atMillis, Totals now, int waiting) {
    if (begun) {
      minutes.removeLast();
    } else if (minutes.size() == MINUTES) {
      minutes.removeFirst();
    }
    mostWaiting = begun ? Math.max(mostWaiting, waiting) : waiting;
    minutes.add(TrafficPoint.of(atMillis, now.since(atBeginning), mostWaiting));
    begun = atMillis / MINUTE_MILLIS == beganAtMillis / MINUTE_MILLIS;
    if (!begun) {
      beganAtMillis = atMillis;
      atBeginning = now;
    }
  }

  /** Each has the minute's mean rates, its percentiles, and the most that waited in it. */
  List<TrafficPoint> minutes() {
    return List.copyOf(minutes);
  }
}
