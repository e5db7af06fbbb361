package io.governor.bench.overload;

import io.governor.bench.report.Target;

/** One of a scenario's targets, before it is measured. {@link Targets} has the usual ones. */
@FunctionalInterface
interface Goal {
  /** Judges a cell, and may have others measured to compare it with. */
  Target judge(Cell cell, Cells others) throws InterruptedException;
}
