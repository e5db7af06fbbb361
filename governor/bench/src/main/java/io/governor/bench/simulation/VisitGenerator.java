package io.governor.bench.simulation;

import static io.governor.bench.simulation.Generator.logUniform;

import io.governor.bench.load.Visit.Manner;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws a site from a seed whose visits have 3 to 50 requests of unequal cost, and then a crowd of
 * visitors who all wait for their turn. The crowd is the workload's last.
 */
final class VisitGenerator {
  /** Larger workloads are drawn again. */
  private static final int MOST_REQUESTS = 150_000;

  private VisitGenerator() {}

  static Workload draw(long seed) {
    var random = new SplittableRandom(~seed);
    while (true) {
      int pool = (int) logUniform(4, 101, random);
      int steps = (int) logUniform(3, 51, random);
      double think = logUniform(0.1, 3, random);
      double typical = logUniform(0.003, 0.05, random);
      List<Route> pages =
          IntStream.range(0, random.nextInt(1, 6))
              .mapToObj(i -> page(i, typical * logUniform(0.2, 5, random), random))
              .toList();
      List<Route> visit =
          IntStream.range(0, steps).mapToObj(i -> pages.get(random.nextInt(pages.size()))).toList();
      double perSecond = pool / visit.stream().mapToDouble(page -> page.work().query()).sum();
      double length = Math.ceil(3 + steps * think);
      double load = random.nextDouble(2, 6);
      if (perSecond * steps * length * (1 + 2 * load) <= MOST_REQUESTS && perSecond * length > 50) {
        var workload = new Workload(seed, pool, 3 * length);
        workload.faultFrom = length;
        workload.settling = length;
        Visitors.Steps asks = (step, at, r) -> visit.get(step).ask(r);
        var manner = new Manner(steps, think, Double.POSITIVE_INFINITY, true);
        double patience = random.nextBoolean() ? 1 : 5;
        double calm = perSecond * random.nextDouble(0.1, 0.7);
        workload.crowds.add(new Visitors.Crowd(asks, r -> manner, calm, 0, length, patience));
        workload.crowds.add(
            new Visitors.Crowd(asks, r -> manner, load * perSecond, length, 3 * length, patience));
        workload.description =
            "%.1f times the %.0f visits a second; a pool of %d, %d steps %.1f s apart, %.0f s patience"
                .formatted(load, perSecond, pool, steps, think, patience);
        return workload;
      }
    }
  }

  private static Route page(int number, double seconds, SplittableRandom random) {
    Route.Spread spread = random.nextBoolean() ? Route.Spread.CONSTANT : Route.Spread.LOG_NORMAL;
    return new Route("GET", "/" + (char) ('a' + number), false, Work.ofQuery(seconds), spread, 0);
  }
}
