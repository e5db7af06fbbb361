package io.governor.bench.overload;

import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiFunction;

/** Measures and judges each cell once, when it is first asked for, and reports progress. */
final class Cells {
  private final BiFunction<Contender, Scenario, Trial> trials;
  private final boolean judging;
  private final boolean timeline;
  private final Map<Contender, Map<Scenario, Cell>> measured = new EnumMap<>(Contender.class);

  Cells(BiFunction<Contender, Scenario, Trial> trials, boolean judging, boolean timeline) {
    this.trials = trials;
    this.judging = judging;
    this.timeline = timeline;
  }

  Cell get(Contender contender, Scenario scenario) throws InterruptedException {
    Map<Scenario, Cell> row =
        measured.computeIfAbsent(contender, unused -> new EnumMap<>(Scenario.class));
    Cell cell = row.get(scenario);
    if (cell == null) {
      Trial trial = trials.apply(contender, scenario);
      cell = trial.run();
      if (judging && scenario.judges(contender)) {
        var targets = new ArrayList<Target>();
        for (Goal goal : trial.plan().goals) {
          targets.add(goal.judge(cell, this));
        }
        cell = cell.judged(targets);
      }
      row.put(scenario, cell);
      System.err.println(Figures.line(scenario, cell));
      if (timeline) {
        System.err.print(Figures.timeline(cell));
      }
    }
    return cell;
  }

  /** All that has been measured: what was asked for, and what its targets rest on. */
  Map<Contender, Map<Scenario, Cell>> measured() {
    return measured;
  }
}
