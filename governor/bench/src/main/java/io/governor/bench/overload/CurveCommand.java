package io.governor.bench.overload;

import io.governor.bench.load.Result;
import io.governor.bench.report.Chart;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Served against offered load, with a fresh server for every point. */
@Command(name = "curve", description = "Draws served against offered load as an SVG chart.")
public final class CurveCommand implements Callable<Integer> {
  @Option(names = "--server", split = ",", paramLabel = "NAME", description = "A line for each.")
  private List<Contender> contenders =
      List.of(Contender.GOVERNOR, Contender.STOCK, Contender.RESILIENCE4J_WAIT);

  @Option(
      names = "--load",
      split = ",",
      paramLabel = "TIMES",
      description = "The loads to offer, as multiples of the pool's ideal rate.")
  private List<Double> loads = List.of(0.5, 0.9, 1.1, 1.5, 2.5, 3.75, 5.0);

  @Option(names = "--out", description = "The file to write.")
  private Path out = Path.of("curve.svg");

  @Mixin private SizeOptions options = new SizeOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Sizes sizes = options.sizes();
    Path folder = out.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException("--out: there is no folder " + folder);
    }
    var chart =
        new Chart(
            "Answered within a second: pool of %s, query of %s ms"
                .formatted(sizes.pool(), sizes.queryMillis()),
            "offered, requests a second",
            "served, requests a second");
    try (Postgres postgres = Database.postgresFor(sizes.pool())) {
      for (Contender contender : contenders) {
        var points = new ArrayList<>(List.of(new Chart.Point(0, 0)));
        for (double load : loads.stream().sorted().toList()) {
          Plan plan = Plan.of(sizes, sizes.orders(load));
          Result result = new Trial(contender, options.setupOn(postgres), plan).run().main();
          System.out.println(contender + ": " + result);
          points.add(new Chart.Point(load * sizes.idealPerSecond(), result.servedPerSecond()));
        }
        chart.add(contender.toString(), points);
      }
    }
    Files.writeString(out, chart.svg());
    System.out.println("Wrote " + out);
    return 0;
  }
}
