package io.governor.core.visitor;

import static io.governor.core.visitor.LifeTable.STEPS_A_SECOND;

/**
 * Counts the pages that visitors open after their first, to tell whether a crowd goes on as
 * visitors usually do, or reads one page and leaves. Not thread-safe.
 */
final class LaterPages {
  /** Fewer pages than this are mostly chance. */
  private static final int ENOUGH_PAGES = 32;

  /** Fewer steps than this may be a moment in which the server was held up. */
  private static final int ENOUGH_STEPS = 5;

  /** If under this part of the pages that the life table expects comes, visitors have changed. */
  private static final double FAR_FEWER = 0.25;

  /** A crowd goes on if there are this many times as many pages as usual. */
  private static final double FAR_MORE = 1.5;

  /** What is usual follows this many steps. */
  private static final int USUAL_STEPS = 60 * STEPS_A_SECOND;

  /** The sums over some steps. */
  private static final class Tally {
    int steps;
    int pages;
    double expected;

    void add(int pagesInStep, double expectedInStep) {
      steps++;
      pages += pagesInStep;
      expected += expectedInStep;
    }
  }

  private Tally againstTable = new Tally();
  private Tally againstUsual = new Tally();
  private double usualInStep;
  private int usualSteps;
  private boolean farMore;

  /** Whether there have lately been far more than usual. */
  boolean areFarMoreThanUsual() {
    return farMore;
  }

  /** Call this after every step. */
  void compareWithUsual(int pages) {
    Tally tally = againstUsual;
    tally.add(pages, usualInStep);
    if (Math.max(tally.pages, tally.expected) >= ENOUGH_PAGES || tally.steps >= USUAL_STEPS) {
      farMore = tally.pages >= Math.max(ENOUGH_PAGES, FAR_MORE * tally.expected);
      usualSteps = Math.min(USUAL_STEPS, usualSteps + tally.steps);
      usualInStep += (tally.pages - tally.expected) / usualSteps;
      againstUsual = new Tally();
    }
  }

  /** Returns the part of the expected pages that has lately come, if that is far too few; or 1. */
  double compareWithTable(int pages, double expected) {
    Tally tally = againstTable;
    tally.add(pages, expected);
    if (tally.expected < ENOUGH_PAGES || tally.steps < ENOUGH_STEPS) {
      return 1;
    }
    againstTable = new Tally();
    return tally.pages < FAR_FEWER * tally.expected ? (tally.pages + 1) / tally.expected : 1;
  }
}
