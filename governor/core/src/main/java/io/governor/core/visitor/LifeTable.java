package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What the average visitor asks for at each age of its visit. Not thread-safe.
 *
 * <p>To divide the recent cost by the recent visitors would flatter a surge, whose visitors have
 * most of their visits ahead of them. So for each span of ages, the table divides what was spent at
 * that age by how many have been through it. Nobody needs to be seen leaving.
 *
 * <p>Time and ages are in steps. A cost is in seconds of the whole resource.
 */
final class LifeTable {
  static final long STEP_NANOS = MILLISECONDS.toNanos(100);
  static final int STEPS_A_SECOND = 10;

  /**
   * The age at which each span begins, and then the end of the last. The oldest is about half an
   * hour. Each is an eighth older than the one before, since a span is taken to be alike
   * throughout.
   */
  private static final int[] AGES =
      IntStream.iterate(0, age -> age < StepCounts.STEPS, age -> age + Math.max(1, age / 8))
          .toArray();

  private static final int SPANS = AGES.length - 1;

  /** Each span follows at least this many visitors. */
  private static final int MEMORY = 64;

  /**
   * It also follows at least five seconds. A growing queue puts requests off, which in a shorter
   * memory would make visits look cheap just when there are too many.
   */
  private static final double KEPT_IN_A_STEP = 1 - 1.0 / (5 * STEPS_A_SECOND);

  /** A span that fewer have been through counts for less, since one of them may be a script. */
  private static final int FEWEST = 8;

  private final StepCounts entered = new StepCounts();
  private final Prices prices = new Prices();

  private final double[] visitors = new double[SPANS];
  private final double[] spent = new double[SPANS];
  private final double[] pages = new double[SPANS];
  private final double[] spentInStep = new double[SPANS];
  private final int[] pagesInStep = new int[SPANS];

  void noteEntry() {
    entered.add();
  }

  void noteRequest(long age, double cost, double usualCost, boolean isPage) {
    int found = Arrays.binarySearch(AGES, (int) Math.min(age, AGES[SPANS] - 1));
    int span = found < 0 ? -found - 2 : found;
    prices.note(cost, usualCost);
    spentInStep[span] += usualCost;
    pagesInStep[span] += isPage ? 1 : 0;
  }

  /** Ends the present step, and returns how many later pages the table had expected in it. */
  double endStep() {
    double expected = 0;
    for (int span = 0; span < SPANS; span++) {
      double passed = (double) entered.between(AGES[span], AGES[span + 1]) / lengthOf(span);
      expected += span == 0 ? 0 : passed * each(pages, span);
      double all = visitors[span] + passed;
      double kept = all > MEMORY ? Math.max(MEMORY / all, KEPT_IN_A_STEP) : 1;
      visitors[span] = kept * all;
      spent[span] = kept * (spent[span] + spentInStep[span]);
      pages[span] = kept * (pages[span] + pagesInStep[span]);
      spentInStep[span] = 0;
      pagesInStep[span] = 0;
    }
    entered.endStep();
    prices.endStep();
    return expected;
  }

  /** Takes visitors to do only this part of what the table says, after their first step. */
  void scaleLater(double part) {
    for (int span = 1; span < SPANS; span++) {
      spent[span] *= part;
      pages[span] *= part;
    }
  }

  /** What a whole visit costs. */
  double cost() {
    return costIn(0) + laterCost();
  }

  /** What it costs after its first step. */
  double laterCost() {
    return IntStream.range(1, SPANS).mapToDouble(span -> costIn(span)).sum();
  }

  /** The most work that will be queued at any time, if so much is now and nobody else comes in. */
  double peakBacklog(double queued, double share) {
    return Arrays.stream(foresee(queued, share, 0)).max().orElseThrow();
  }

  /**
   * The work that a newcomer's requests will find queued, on average by their cost, if so much is
   * now and others keep coming in as fast as they can be served.
   */
  double backlogForNewcomer(double queued, double share) {
    double cost = cost();
    if (cost == 0) {
      return queued;
    }
    double[] backlog = foresee(queued, share, share / cost / STEPS_A_SECOND);
    return IntStream.range(0, SPANS).mapToDouble(s -> backlog[s] * costIn(s)).sum() / cost;
  }

  int entriesInStep() {
    return entered.between(0, 1);
  }

  int entriesInLastSecond() {
    return entered.between(1, 1 + STEPS_A_SECOND);
  }

  /**
   * The work that will be queued when one who comes now reaches each span.
   *
   * @param share the part of the resource that serves visitors
   * @param entries how many come in during each step, from the present one on
   */
  private double[] foresee(double queued, double share, double entries) {
    var backlog = new double[SPANS];
    backlog[0] = queued;
    for (int ahead = 0; ahead < SPANS - 1; ahead++) {
      double load = 0;
      for (int span = 0; span < SPANS; span++) {
        if (spent[span] > 0) {
          // Those who will be in the span by then have these ages now, or are still to come.
          int from = AGES[span] - AGES[ahead];
          int until = AGES[span + 1] - AGES[ahead];
          double within =
              entered.between(Math.max(1, from), Math.max(1, until))
                  + entries * (Math.min(1, until) - Math.min(1, from));
          load += costIn(span) * within / lengthOf(span);
        }
      }
      double growth = (load - share / STEPS_A_SECOND) * lengthOf(ahead);
      backlog[ahead + 1] = Math.max(0, backlog[ahead] + growth);
    }
    return backlog;
  }

  private double costIn(int span) {
    return prices.level() * each(spent, span);
  }

  private double each(double[] sums, int span) {
    return sums[span] / Math.max(FEWEST, visitors[span]);
  }

  private static int lengthOf(int span) {
    return AGES[span + 1] - AGES[span];
  }
}
