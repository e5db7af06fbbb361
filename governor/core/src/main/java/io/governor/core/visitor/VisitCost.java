package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Learns what a visit costs, from its first page to its last. Thread-safe.
 *
 * <p>To divide the recent cost by the recent visitors would flatter a surge, whose visitors have
 * most of their visits ahead of them. So this is a life table: for each span of a visit's age, it
 * divides what was spent at that age by how many have been through it. A visit's cost is the sum.
 * Nobody needs to be seen leaving.
 *
 * <p>The table also foresees a crowd whose first pages are served with ease, and whose later ones
 * will not be. By the time that a queue showed it, too many would be inside.
 */
final class VisitCost {
  private static final long STEP_NANOS = MILLISECONDS.toNanos(100);
  private static final int STEPS_A_SECOND = 10;

  /** Each span of ages is twice as long as the last. Together they are about half an hour. */
  private static final int SPANS = 14;

  private static final int STEPS = 1 << SPANS;

  /** Each span follows about this many visitors. */
  private static final int MEMORY = 128;

  /** A span that fewer have been through counts for less, since one of them may be a script. */
  private static final int FEWEST = 8;

  /** No step counts for more than so many times the capacity, so that a burst is no crowd. */
  private static final int MOST_LOAD = 4;

  /** Chance seldom brings this many visits more than can be served. */
  private static final int BY_CHANCE = 20;

  /** How many had entered by the end of each recent step. It may overflow. */
  private final int[] entered = new int[STEPS];

  private final double[] spentInStep = new double[SPANS];
  private final double[] spent = new double[SPANS];
  private final double[] visitors = new double[SPANS];
  private long step;

  /** The work that those who came have ahead of them, beyond what can be done meanwhile. */
  private double excessSeconds;

  private double laterBefore;
  private int arrivalsInStep;
  private boolean tooMany;

  VisitCost(long now) {
    step = Math.floorDiv(now, STEP_NANOS);
  }

  /**
   * A newcomer has come in calm. Returns whether more keep coming than can be served to the end.
   */
  synchronized boolean noteArrival(long now) {
    advance(now);
    arrivalsInStep++;
    return tooMany;
  }

  synchronized void noteEntry(long now) {
    advance(now);
    entered[(int) step & (STEPS - 1)]++;
  }

  /** A visitor who came that long ago has made a request. */
  synchronized void noteRequest(double cost, long ageNanos, long now) {
    advance(now);
    long steps = Math.max(0, step - Math.floorDiv(now - ageNanos, STEP_NANOS));
    spentInStep[Math.min(SPANS - 1, Long.SIZE - 1 - Long.numberOfLeadingZeros(steps + 1))] += cost;
  }

  /** Zero until something is known. */
  synchronized double ofOneVisit(long now) {
    advance(now);
    double cost = 0;
    for (int span = 0; span < SPANS; span++) {
      cost += costIn(span);
    }
    return cost;
  }

  synchronized int entriesInLastSecond(long now) {
    advance(now);
    return enteredBefore(1) - enteredBefore(1 + STEPS_A_SECOND);
  }

  private void advance(long now) {
    long present = Math.floorDiv(now, STEP_NANOS);
    step += Math.max(0, (present - step) / STEPS - 1) * STEPS; // By then every count is the same.
    while (step < present) {
      for (int span = 0, length = 1; span < SPANS; span++, length *= 2) {
        double passed =
            (double) (enteredBefore(length - 1) - enteredBefore(2 * length - 1)) / length;
        visitors[span] += passed;
        spent[span] += spentInStep[span];
        spentInStep[span] = 0;
        if (visitors[span] > MEMORY) {
          spent[span] *= MEMORY / visitors[span];
          visitors[span] = MEMORY;
        }
      }
      foresee();
      int sum = enteredBefore(0);
      entered[(int) ++step & (STEPS - 1)] = sum;
    }
  }

  /** The later in their visits the work lies, the more thinly an excess of it is spread. */
  private void foresee() {
    double later = 0;
    double costTimesAge = 0;
    // What comes with the first page shows at once, as a queue.
    for (int span = 1; span < SPANS; span++) {
      later += costIn(span);
      costTimesAge += costIn(span) * (1 << span) / STEPS_A_SECOND;
    }
    // A queue puts requests off, and so makes visits look cheaper just as there are too many.
    later = excessSeconds > 0 && !tooMany ? Math.max(later, laterBefore) : later;
    laterBefore = later;
    double load = later * arrivalsInStep * STEPS_A_SECOND;
    arrivalsInStep = 0;
    double bearable = later > 0 ? 1 + BY_CHANCE * later + costTimesAge / later / 4 : 1;
    double most = Math.max(MOST_LOAD, MOST_LOAD * later * STEPS_A_SECOND);
    excessSeconds += (Math.min(most, load) - 1) / STEPS_A_SECOND;
    tooMany = excessSeconds > bearable;
    excessSeconds = Math.max(0, Math.min(bearable, excessSeconds));
  }

  private double costIn(int span) {
    return spent[span] / Math.max(FEWEST, visitors[span]);
  }

  private int enteredBefore(int steps) {
    return entered[(int) (step - steps) & (STEPS - 1)];
  }
}
