package io.governor.bench.overload;

import io.governor.bench.server.Contender;
import io.governor.bench.server.Setup;
import java.util.EnumMap;
import java.util.Map;

/** Measures each cell of the table once, when it is first asked for, and reports progress. */
final class Cells {
  private final Sizes sizes;
  private final Setup standard;
  private final boolean checkRecovery;
  private final Map<Contender, Map<Scenario, Cell>> measured = new EnumMap<>(Contender.class);

  Cells(Sizes sizes, Setup standard, boolean checkRecovery) {
    this.checkRecovery = checkRecovery;
    this.sizes = sizes;
    this.standard = standard;
  }

  Cell get(Contender contender, Scenario scenario) throws InterruptedException {
    Map<Scenario, Cell> row =
        measured.computeIfAbsent(contender, unused -> new EnumMap<>(Scenario.class));
    Cell cell = row.get(scenario);
    if (cell == null) {
      Setup setup = scenario.adapt(standard);
      cell =
          Cell.measure(
              contender,
              setup,
              scenario.plan(sizes),
              sizes.warm(),
              checkRecovery && Targets.apply(contender, scenario));
      row.put(scenario, cell);
      System.err.printf(
          "%s, %s: %s ms of processor time%n",
          contender, scenario, cell.processorTime().toMillis());
      cell.results().forEach(result -> System.err.println("  " + result));
    }
    return cell;
  }

  /** All that has been measured: what was asked for, and what its targets rest on. */
  Map<Contender, Map<Scenario, Cell>> measured() {
    return measured;
  }
}
