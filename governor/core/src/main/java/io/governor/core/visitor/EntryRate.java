package io.governor.core.visitor;

import io.governor.core.visitor.VisitCost.Forecast;

/**
 * The rate at which visitors are let in during a shortage, as a token bucket of entries. The room's
 * lock guards it, except for {@link #isNearTheFront}.
 */
final class EntryRate {
  /**
   * Visitors come in at the rate that fills their capacity while this much work is to be queued.
   */
  private static final double STEADY_BACKLOG_SECONDS = 0.04;

  /** With less they come a little faster, and with more they come slower, down to none at this. */
  private static final double MOST_BACKLOG_SECONDS = 0.35;

  /** But the line always moves at this part of the rate. */
  private static final double SLOWEST = 0.1;

  /** The rate at most doubles in a second, starting from this, as costs may not be known yet. */
  private static final double FIRST_PER_SECOND = 32;

  /** Entries that nobody takes are saved up for this long. */
  private static final double SAVED_SECONDS = 0.4;

  /** Those at the front ask again within this long. */
  private static final double ROUND_SECONDS = 1;

  /**
   * A waiter leaves this part of an entry to each one ahead of it. If it left whole ones, waiters
   * would come in as bunched as they arrived, and the resource would idle between the bunches.
   */
  private static final double LEFT_TO_EACH = 0.25;

  /** Entries may go unused for this long only because those at the front have yet to ask. */
  private static final double USUAL_WASTE_SECONDS = 3;

  /** The usual rate follows this much time. */
  private static final double MEMORY_SECONDS = 10;

  private volatile double perSecond = FIRST_PER_SECOND;
  private double usualPerSecond = FIRST_PER_SECOND;

  /** The part of those ahead who are expected to come for their entries. */
  private volatile double turnout = 1;

  private double wastedSeconds;
  private int mostEntries;
  private double openSeconds;
  private double entries;
  private long entriesAt;

  /** Forgets the rates of an earlier line. */
  void restart(long nanos) {
    openSeconds = 0;
    mostEntries = 0;
    wastedSeconds = 0;
    turnout = 1;
    entries = 0;
    entriesAt = nanos;
  }

  /**
   * Sets the rate anew, after so many seconds.
   *
   * @param share the part of the resource that serves visitors
   * @param entered how many came in during the last second
   */
  void tick(Forecast forecast, double share, int entered, double elapsed) {
    // A far longer queue shows that the costs were not known after all.
    boolean misjudged = forecast.backlogSeconds() > 2 * MOST_BACKLOG_SECONDS;
    mostEntries = misjudged ? entered : Math.max(mostEntries, entered);
    double filling = Math.min(share / forecast.cost(), FIRST_PER_SECOND + 2 * mostEntries);
    double room = MOST_BACKLOG_SECONDS - forecast.backlogSeconds();
    perSecond = filling * Math.max(SLOWEST, room / (MOST_BACKLOG_SECONDS - STEADY_BACKLOG_SECONDS));

    // Early rates count for less than late ones, since costs are still being learned.
    openSeconds += elapsed;
    double weight = elapsed / Math.max(elapsed, Math.min(MEMORY_SECONDS, openSeconds / 4));
    usualPerSecond += (filling - usualPerSecond) * weight;
  }

  /** The rate that waits are reckoned by. */
  double usualPerSecond() {
    return usualPerSecond;
  }

  /** Whether one with so many ahead could get in before it would ask again. */
  boolean isNearTheFront(double ahead) {
    return entriesNeeded(ahead) <= mostSaved();
  }

  /** Those at the front may borrow entries. One with no place leaves them half of what is saved. */
  boolean takeEntry(double ahead, boolean hasPlace, long nanos) {
    entries = savedAt(nanos);
    entriesAt = nanos;
    boolean free =
        entries >= entriesNeeded(ahead)
            && (hasPlace || entries >= 1 + Math.min(ahead, mostSaved() / 2));
    entries -= free ? 1 : 0;
    return free;
  }

  /**
   * Counts on fewer of those ahead while entries go unused, and slowly on more again. If all give
   * up after the same time, the front of the line holds only those who have left, and the entries
   * that are kept for them would keep everybody out.
   *
   * @param asking how many are about to ask again, and would find a seat
   * @param seatsGoUnused whether the same happens to the seats of a written cap
   */
  void noteTurnout(double asking, boolean seatsGoUnused, long nanos, double elapsed) {
    boolean wasted = savedAt(nanos) >= mostSaved() && (seatsGoUnused || !isNearTheFront(asking));
    wastedSeconds = Math.max(0, wastedSeconds + (wasted ? elapsed : -elapsed / MEMORY_SECONDS));
    turnout = Math.min(1, Math.pow(2, USUAL_WASTE_SECONDS - wastedSeconds));
  }

  /** How many of those ahead are expected to come. */
  double expectedOf(double ahead) {
    return turnout * ahead;
  }

  private double savedAt(long nanos) {
    return Math.min(mostSaved(), entries + perSecond * Math.max(0, nanos - entriesAt) / 1e9);
  }

  private double entriesNeeded(double ahead) {
    return 1 + LEFT_TO_EACH * (expectedOf(ahead) - perSecond * ROUND_SECONDS);
  }

  private double mostSaved() {
    return Math.max(2, perSecond * SAVED_SECONDS);
  }
}
