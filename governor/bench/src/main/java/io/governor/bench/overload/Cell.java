package io.governor.bench.overload;

import io.governor.bench.app.Usage;
import io.governor.bench.load.Result;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import java.time.Duration;
import java.util.List;

/**
 * What one fresh server made of one plan.
 *
 * @param results one for each of the plan's streams
 * @param poolBusy the share of the scenario, settling included, for which connections were held
 * @param recovery the checks made afterwards
 */
record Cell(List<Result> results, double poolBusy, Duration processorTime, List<Target> recovery) {

  static Cell measure(
      Contender contender, Setup setup, Plan plan, Duration warm, boolean checkRecovery)
      throws InterruptedException {
    try (var server = RunningServer.start(contender, setup, plan.calmWork())) {
      server.load().run(warm, plan.calm(warm));
      Usage before = server.set(plan.work());
      Duration usedBefore = server.process().processorTime();
      List<Result> results = server.load().run(plan.settle(), plan.streams());
      if (!server.process().isAlive()) {
        throw new IllegalStateException(contender + " died:\n" + server.process().output());
      }
      Duration used = server.process().processorTime().minus(usedBefore);
      if (!checkRecovery) {
        return new Cell(results, Double.NaN, used, List.of());
      }
      double heldNanos = (double) server.set(plan.calmWork()).since(before).heldNanos();
      long poolNanos = setup.pool() * plan.streams().get(0).stop().toNanos();
      return new Cell(results, heldNanos / poolNanos, used, server.recovery(plan::calm));
    }
  }

  /** The stream that the scenario is about. */
  Result main() {
    return results.get(0);
  }

  double servedPerSecond() {
    return results.stream().mapToDouble(Result::servedPerSecond).sum();
  }
}
