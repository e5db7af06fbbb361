package io.governor.core.visitor;

/** How often something has happened in each recent step of time. Not thread-safe. */
final class StepCounts {
  /** So many steps are kept. */
  static final int STEPS = 1 << 14;

  /** The running total at the end of each step. It may overflow, as only differences are used. */
  private final int[] totals = new int[STEPS];

  private int step;

  void add() {
    totals[step & (STEPS - 1)]++;
  }

  void endStep() {
    int total = totalAt(0);
    totals[++step & (STEPS - 1)] = total;
  }

  /** The count in the steps of these ages, where the present step has the age 0. */
  int between(int youngest, int tooOld) {
    return totalAt(youngest) - totalAt(tooOld);
  }

  private int totalAt(int age) {
    return totals[(step - age) & (STEPS - 1)];
  }
}
