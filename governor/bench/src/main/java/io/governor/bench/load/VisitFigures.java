package io.governor.bench.load;

import static io.governor.bench.report.Target.figure;
import static io.governor.bench.report.Target.percent;

import java.util.List;
import java.util.SplittableRandom;

/**
 * What became of some visits.
 *
 * @param entered how many were served their first request
 * @param bumped the part of those that was later not served some request
 * @param outOfOrder the part of the pairs, over a second apart, in which the later got in first
 * @param p99EntrySeconds how long those who entered waited for their first page
 */
public record VisitFigures(
    int visits,
    int entered,
    int completed,
    double bumped,
    double outOfOrder,
    double p99EntrySeconds,
    double longestEntrySeconds) {
  private static final int PAIRS = 100_000;

  public static VisitFigures of(List<Visit> visits) {
    List<Visit> in = visits.stream().filter(visit -> visit.step() > 0).toList();
    double[] waits = in.stream().mapToDouble(v -> v.enteredAt - v.began).sorted().toArray();
    return new VisitFigures(
        visits.size(),
        in.size(),
        (int) in.stream().filter(Visit::isComplete).count(),
        in.stream().mapToInt(visit -> visit.bumped ? 1 : 0).average().orElse(0),
        outOfOrder(in),
        in.isEmpty() ? Double.NaN : waits[(int) (0.99 * (waits.length - 1))],
        in.isEmpty() ? Double.NaN : waits[waits.length - 1]);
  }

  @Override
  public String toString() {
    return "%s visits, %s completed, %s bumped, %s out of order, first page in %s s (p99), %s s (all)"
        .formatted(
            figure(visits),
            figure(completed),
            percent(bumped),
            percent(outOfOrder),
            figure(p99EntrySeconds),
            figure(longestEntrySeconds));
  }

  private static double outOfOrder(List<Visit> in) {
    var random = new SplittableRandom(1);
    int pairs = 0;
    int inverted = 0;
    for (int i = 0; i < PAIRS && !in.isEmpty(); i++) {
      Visit one = in.get(random.nextInt(in.size()));
      Visit other = in.get(random.nextInt(in.size()));
      if (Math.abs(one.began - other.began) > 1) {
        pairs++;
        inverted += (one.began < other.began) == (one.enteredAt < other.enteredAt) ? 0 : 1;
      }
    }
    return (double) inverted / Math.max(1, pairs);
  }
}
