package io.governor.bench.simulation;

import io.governor.bench.load.Visit.Manner;
import io.governor.bench.load.VisitFigures;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A very long line, of which three in ten give up, at a site whose capacity halves midway. */
@Command(name = "million", description = "Simulates a million visitors in the waiting room.")
public final class MillionCommand implements Callable<Integer> {
  private static final double QUERY = 0.02;
  private static final int STEPS = 3;
  private static final double LEAVING = 0.3;

  /** The crowd comes in this time, after as much calm. */
  private static final double RUSH = 20;

  /** To serve them all would take this long at full capacity. */
  private static final double WHOLE = 1000;

  /** Of the others' 700 s of work, half is done by then. The rest takes twice as long. */
  private static final double HALVES = RUSH + WHOLE * (1 - LEAVING) / 2;

  /** Shorter waits are told in whole seconds, and end with a pause of about one. */
  private static final double SHORTEST_JUDGED = 10;

  @Option(names = "--waiters", description = "How many come.")
  int waiters = 1_000_000;

  @Override
  public Integer call() {
    var verdicts = new Verdicts("waiters");
    verdicts.add(judge(waiters), waiters);
    System.out.print(verdicts);
    return verdicts.exitCode();
  }

  static List<Target> judge(int waiters) {
    var workload = new Workload(1, (int) Math.ceil(waiters / WHOLE * STEPS * QUERY), 2 * RUSH);
    Visitors.Steps steps =
        (step, at, random) ->
            Source.Ask.get(
                "/order",
                Work.ofQuery((at < HALVES ? 1 : 2) * QUERY * random.nextDouble(0.5, 1.5)));
    var staying = new Manner(STEPS, 2, Double.POSITIVE_INFINITY, true);
    workload.crowds.add(new Visitors.Crowd(steps, r -> staying, waiters / WHOLE / 2, 0, RUSH, 5));
    // The further back they are, the more of them give up: two in three would wait for a while
    // only.
    workload.crowds.add(
        new Visitors.Crowd(
            steps,
            r -> r.nextDouble() < 2 * LEAVING ? staying.persisting(r.nextDouble(WHOLE)) : staying,
            waiters / RUSH,
            RUSH,
            2 * RUSH,
            5));
    Visitors crowd = Run.of(workload, GovernedServer::new).crowds.get(1);
    VisitFigures figures = crowd.figuresFrom(0);
    System.err.println(figures);
    double used = crowd.useBetween(RUSH, RUSH + figures.longestEntrySeconds());
    double right =
        crowd.estimates.stream()
            .filter(one -> one.took() >= SHORTEST_JUDGED)
            .filter(one -> one.at() >= HALVES || one.at() + one.took() < HALVES)
            .mapToInt(one -> Math.abs(one.told() / one.took() - 1) <= 0.25 ? 1 : 0)
            .average()
            .orElse(0);
    return List.of(
        Target.share("of capacity", used, 0.9),
        Target.share(
            "finished, of those let in", (double) figures.completed() / figures.entered(), 0.99),
        Target.share("never bumped, of those let in", 1 - figures.bumped(), 0.99),
        Target.share("estimates within 25% while capacity holds", right, 0.9));
  }
}
