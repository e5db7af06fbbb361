package io.governor.core.visitor;

/**
 * What requests cost now, as a multiple of what their like usually cost. Not thread-safe.
 *
 * <p>What visitors ask for changes slowly, and takes a whole visit to learn. What it costs can
 * change in a moment, and change back. So the life table counts in usual costs, times this.
 */
final class Prices {
  /** It follows at least this many requests, since single costs vary widely. */
  private static final int MEMORY = 128;

  /** It also follows at least half a second. */
  private static final double KEPT_IN_A_STEP = 1 - 2.0 / LifeTable.STEPS_A_SECOND;

  private double paid;
  private double usual;
  private double requests;

  void note(double cost, double usualCost) {
    paid += cost;
    usual += usualCost;
    requests++;
  }

  void endStep() {
    double kept = requests > MEMORY ? Math.max(MEMORY / requests, KEPT_IN_A_STEP) : 1;
    paid *= kept;
    usual *= kept;
    requests *= kept;
  }

  double level() {
    return usual > 0 ? paid / usual : 1;
  }
}
