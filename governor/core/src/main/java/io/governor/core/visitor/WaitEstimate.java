package io.governor.core.visitor;

import io.governor.core.page.WaitingPages.Notice;

/**
 * How long those in line must expect to wait, and when they should ask again, as things stand.
 * Times are dates in nanoseconds.
 *
 * @param perSecond how many get in at this node
 * @param fullUntil no seat is known to come free before then
 */
record WaitEstimate(double perSecond, long fullUntil) {
  /** Estimates follow at least this much time. */
  private static final double MEMORY_SECONDS = 10;

  /** A visitor asks again after this part of the expected wait, up to the longest pause. */
  private static final double PAUSE = 0.25;

  private static final long LONGEST_PAUSE_SECONDS = 120;

  /** Before an opening no rate is known, and pauses are as if it were this. */
  private static final double ASSUMED_PER_SECOND = 500;

  /** The wait of one who has so many ahead at this node. */
  double seconds(Line.View view, double ahead, RoomRule rule, long now) {
    double inLine = rule.secondsUntilOpening(now) + view.secondsFor(ahead + 1, perSecond);
    return Math.max((fullUntil - now) / 1e9, inLine);
  }

  /** What becomes of those at the back shows only after their pause, so the line follows longer. */
  double memorySeconds(Line.View view, RoomRule rule, long now) {
    double lastPause = PAUSE * seconds(view, view.length(), rule, now);
    return MEMORY_SECONDS + 2 * Math.min(LONGEST_PAUSE_SECONDS, lastPause);
  }

  /**
   * What to tell one who has so many ahead at each of so many nodes.
   *
   * @param luck from 0 to 1, so that those who came together do not come back together
   */
  Notice notice(
      Line.View view,
      double ahead,
      int nodes,
      long leastPause,
      double luck,
      RoomRule rule,
      long now) {
    double untilOpening = rule.secondsUntilOpening(now);
    double wait = seconds(view, ahead, rule, now);
    double reckoned = untilOpening > 0 ? untilOpening + ahead / ASSUMED_PER_SECOND : wait;
    // A seat may come free at any time, so the very first ask soon whatever the estimate.
    double longest = Math.min(LONGEST_PAUSE_SECONDS, MEMORY_SECONDS + untilOpening + ahead);
    long pause =
        Math.max(leastPause, (long) (Math.min(longest, reckoned * PAUSE) * (1 - PAUSE * luck)));
    return untilOpening > 0
        ? new Notice(0, (long) Math.ceil(untilOpening), pause)
        : new Notice(Math.round(ahead * nodes) + 1, Math.max(pause, Math.round(wait)), pause);
  }
}
