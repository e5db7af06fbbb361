package io.governor.bench.overload;

import static io.governor.bench.report.Target.atLeast;
import static io.governor.bench.report.Target.atMost;
import static io.governor.bench.report.Target.share;

import io.governor.bench.load.Result;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import java.util.List;

/**
 * What Governor should do in each scenario. A bound that rests on another server is measured in the
 * same run, because figures from two runs of a shared machine cannot be compared.
 */
final class Targets {
  private static final String P99 = "p99, ms";

  private final Sizes sizes;
  private final Cells cells;

  Targets(Sizes sizes, Cells cells) {
    this.sizes = sizes;
    this.cells = cells;
  }

  /** Whether this form of Governor is meant to meet the scenario's targets. */
  static boolean apply(Contender contender, Scenario scenario) {
    return switch (contender) {
      case GOVERNOR, STARTER -> true;
      // Only a route can say what is critical.
      case GOVERNOR_LEARNED -> scenario != Scenario.PRIORITY;
      // A filter can neither wait without a thread nor see when the pool is idle.
      case FILTER ->
          switch (scenario) {
            case CALM, SURGE, FLOOD, SLOWDOWN, NEIGHBOUR, PRIORITY -> true;
            default -> false;
          };
      default -> false;
    };
  }

  List<Target> of(Contender contender, Scenario scenario) throws InterruptedException {
    Cell cell = cells.get(contender, scenario);
    Result main = cell.main();
    double p99 = main.p99Millis();
    int query = sizes.queryMillis();
    return switch (scenario) {
      case CALM ->
          List.of(
              share("served", main.share(), 1),
              atMost(P99 + " (1.3 times stock)", p99, 1.3 * p99Of(Contender.STOCK, scenario)));
      case SURGE -> List.of(ofCapacity(cell, scenario, 0.95), atMost(P99, p99, 3 * query));
      case BURST -> List.of(share("served", main.share(), 0.99));
      case FLOOD ->
          List.of(
              share("people served", main.share(), 0.99), ofCapacity(cell, Scenario.SURGE, 0.9));
      case SLOWDOWN ->
          List.of(
              ofCapacity(cell, scenario, 0.95),
              atMost(P99, p99, 3 * Scenario.SLOWDOWN_FACTOR * query));
      case NEIGHBOUR -> neighbour(main, cell.results().get(1), cell.results().get(2));
      case ROOMY, POOLLESS -> List.of(share("served", main.share(), 1));
      case PRIORITY ->
          List.of(
              share("checkouts served", main.share(), 0.99),
              atMost(P99 + " (twice calm)", p99, 2 * p99Of(contender, Scenario.CALM)),
              share("pool busy", cell.poolBusy(), 0.9));
      case HIDDEN_POOL, PROCESSOR_BOUND ->
          List.of(
              ofCapacity(cell, scenario == Scenario.HIDDEN_POOL ? Scenario.SURGE : scenario, 0.9),
              atMost(P99 + " (half gradient2)", p99, p99Of(Contender.GRADIENT2, scenario) / 2));
    };
  }

  private List<Target> neighbour(Result orders, Result pages, Result reports) {
    double twoFifthsOfThePool = 0.4 * sizes.pool() * 1000 / sizes.work().reportMillis();
    return List.of(
        share("orders served", orders.share(), 0.99),
        share("pages served", pages.share(), 0.99),
        atMost("orders' " + P99, orders.p99Millis(), 3 * sizes.queryMillis()),
        atLeast("reports a second", reports.servedPerSecond(), twoFifthsOfThePool));
  }

  private Target ofCapacity(Cell cell, Scenario reference, double bound)
      throws InterruptedException {
    double capacity = cells.get(Contender.SEMAPHORE, reference).servedPerSecond();
    return share("of capacity", cell.servedPerSecond() / capacity, bound);
  }

  private double p99Of(Contender contender, Scenario scenario) throws InterruptedException {
    return cells.get(contender, scenario).main().p99Millis();
  }
}
