package io.governor.bench.scale;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whether a request costs more under a large conf than under a small one. */
@Command(
    name = "scale",
    description = {
      "Times one request's way through the deny list, the routes, a limit and a bulkhead, with no"
          + " server, under 10 routes or deny entries and under many; and the time to read the"
          + " large conf and put it into effect. Exits with 1 if a target is missed.",
      "The target allows the large conf half as much again, since it fits the processor's caches"
          + " less well."
    })
public final class ScaleCommand implements Callable<Integer> {
  private static final double MOST_GROWTH = 1.5;
  private static final int ROUNDS = 120;

  @Option(names = "--only", split = ",", paramLabel = "KIND", description = "What grows.")
  private List<Growth> growths = List.of(Growth.values());

  @Option(names = "--routes", description = "How many routes the large conf has.")
  private int routes = 1000;

  @Option(names = "--entries", description = "How many deny entries the large conf has.")
  private int entries = 100_000;

  @Option(names = "--seed", description = "Picks the addresses and the order of the requests.")
  private long seed = 1;

  @Override
  public Integer call() {
    if (routes < 1 || entries < 1) {
      throw new IllegalArgumentException("--routes and --entries must be at least 1");
    }
    var table =
        new MarkdownTable(List.of("kind", "many", "ns with 10", "ns with many", "ms to read many"));
    var verdicts = new Verdicts("kind");
    for (Growth growth : growths) {
      int many = growth == Growth.DENY ? entries : routes;
      try (var small = new Trial(growth, Growth.SMALL, seed);
          var large = new Trial(growth, many, seed)) {
        for (int round = 0; round < ROUNDS; round++) {
          small.playRound();
          large.playRound();
        }
        table.add(
            List.of(
                growth.toString(),
                figure(many),
                figure(small.nanosPerRequest()),
                figure(large.nanosPerRequest()),
                figure(large.readMillis())));
        double most = MOST_GROWTH * small.nanosPerRequest();
        verdicts.add(List.of(Target.atMost("ns with many", large.nanosPerRequest(), most)), growth);
      }
    }
    System.out.printf("%s%n%s", table, verdicts);
    return verdicts.exitCode();
  }
}
