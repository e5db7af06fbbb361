package io.governor.bench.overload;

import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one fresh server made of one plan.
 *
 * @param results one for each of the plan's streams
 * @param poolBusy the share of the scenario, settling included, for which connections were held
 * @param outOfMemoryErrors how often the server's log names one
 * @param targets those that it has been held to, recovery included
 */
record Cell(
    Contender contender,
    List<Result> results,
    double poolBusy,
    long outOfMemoryErrors,
    List<Target> targets) {

  Cell judged(List<Target> more) {
    List<Target> all = Stream.concat(more.stream(), targets.stream()).toList();
    return new Cell(contender, results, poolBusy, outOfMemoryErrors, all);
  }

  /** The stream that the scenario is about. */
  Result main() {
    return results.get(0);
  }

  Result of(Traffic stream) {
    return results.stream().filter(one -> one.name().equals(stream.name())).findAny().orElseThrow();
  }

  double servedPerSecond() {
    return results.stream().mapToDouble(Result::servedPerSecond).sum();
  }
}
