package io.governor.bench.simulation;

import static java.util.Comparator.comparingDouble;

import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.core.conf.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Holds Governor to its properties on generated workloads. */
@Command(
    name = "simulate",
    description = "Judges admission on generated workloads, on a virtual clock.")
public final class SimulateCommand implements Callable<Integer> {
  private record Score(Property property, Workload workload, double value) {}

  @Option(names = "--from", description = "The first seed.")
  long from = 1;

  @Option(names = "--seeds", description = "How many seeds.")
  int seeds = 1000;

  @Option(names = "--worst", description = "How many of the worst to print for each property.")
  int worst = 5;

  @Option(names = "--trace", description = "Prints the first seed's run step by step instead.")
  boolean trace;

  @Option(names = "--visits", description = "Draws crowds of visitors in place of faults.")
  boolean visits;

  @Option(names = "--browsers", description = "Sends the faults' requests as browsers would.")
  boolean browsers;

  @Override
  public Integer call() {
    if (trace) {
      System.out.print(Trace.of(draw(from)));
      return 0;
    }
    List<Score> scores =
        LongStream.range(from, from + seeds)
            .parallel()
            .mapToObj(this::draw)
            .flatMap(SimulateCommand::judge)
            .toList();
    var table = new MarkdownTable(List.of("property", "seed", "score", "workload"));
    var verdicts = new Verdicts("property", "workloads that it applies to");
    for (Property property : Property.values()) {
      List<Score> own =
          scores.stream()
              .filter(s -> s.property == property)
              .sorted(comparingDouble(Score::value))
              .toList();
      if (own.isEmpty()) {
        continue;
      }
      String name = Words.of(property);
      for (Score score : own.subList(0, Math.min(worst, own.size()))) {
        table.add(
            List.of(
                name,
                "" + score.workload.seed,
                Target.percent(score.value),
                score.workload.description));
      }
      double held = own.stream().filter(score -> score.value >= property.bound).count();
      verdicts.add(
          List.of(Target.share("holds", held / own.size(), property.wanted)), name, own.size());
    }
    System.out.println(table + "\n" + verdicts);
    return verdicts.exitCode();
  }

  private Workload draw(long seed) {
    Workload workload = visits ? VisitGenerator.draw(seed) : Generator.draw(seed);
    workload.asBrowsers = browsers;
    return workload;
  }

  private static Stream<Score> judge(Workload workload) {
    Run governed = Run.of(workload, GovernedServer::new);
    Peers peers = Peers.on(workload);
    var scores = new ArrayList<Score>();
    for (Property property : Property.values()) {
      Double value = property.score(workload, governed, peers);
      if (value != null) {
        scores.add(new Score(property, workload, value));
      }
    }
    return scores.stream();
  }
}
