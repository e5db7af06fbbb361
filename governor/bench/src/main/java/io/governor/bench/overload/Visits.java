package io.governor.bench.overload;

import static io.governor.bench.overload.Targets.ofCapacity;
import static io.governor.bench.report.Target.atLeast;
import static io.governor.bench.report.Target.atMost;
import static io.governor.bench.report.Target.share;
import static java.util.Objects.requireNonNull;

import io.governor.bench.app.Work;
import io.governor.bench.load.Traffic;
import io.governor.bench.load.Visit.Manner;
import io.governor.bench.load.VisitFigures;
import java.time.Duration;

/** Too many visitors, each of whom makes five requests from a browser. */
final class Visits {
  private static final Manner PATIENT = Manner.HASTY.persisting(120);

  private Visits() {}

  static Plan journey(Sizes sizes) {
    Traffic visits = visits(sizes, 3, Manner.HASTY);
    double least = 0.8625 * sizes.idealPerSecond() / Manner.HASTY.steps();
    return Plan.of(sizes, visits)
        .after(visits(sizes, Sizes.CALM, Manner.HASTY))
        .expecting(
            (cell, others) ->
                atLeast("completed a second", of(cell).completed() / cell.main().seconds(), least),
            fewBumped());
  }

  /** It has sizes of its own, at which 80 visits a second can be served. */
  static Plan sale(Sizes sizes) {
    Traffic buyers = Traffic.of("visits", "/order", 320, Duration.ofSeconds(10)).asVisits(PATIENT);
    return Plan.of(sizes, buyers)
        .after(buyers.withRate(40))
        .countedFromTheStart()
        .always(Work.querying(20))
        .on(setup -> setup.withPool(8))
        .expecting(
            (cell, others) ->
                share("completed", (double) of(cell).completed() / of(cell).visits(), 1),
            fewBumped(),
            (cell, others) -> share("pairs in order", 1 - of(cell).outOfOrder(), 0.98),
            (cell, others) -> atMost("longest wait, s", of(cell).longestEntrySeconds(), 36));
  }

  static Plan swarm(Sizes sizes) {
    Traffic people = visits(sizes, 0.25, PATIENT);
    return Plan.of(sizes, people, sizes.traffic("crawlers", "/order", 3).asVisits(Manner.CRAWLER))
        .after(people)
        .expecting(
            fewBumped(),
            (cell, others) -> atMost("p99 of the first page, s", of(cell).p99EntrySeconds(), 3),
            ofCapacity(Scenario.SWARM, 0.9));
  }

  /** Visits whose requests come to so many times what the pool can do at best. */
  private static Traffic visits(Sizes sizes, double timesIdeal, Manner manner) {
    return sizes.traffic("visits", "/order", timesIdeal / manner.steps()).asVisits(manner);
  }

  private static Goal fewBumped() {
    return (cell, others) -> share("never bumped", 1 - of(cell).bumped(), 0.99);
  }

  private static VisitFigures of(Cell cell) {
    return requireNonNull(cell.main().visits());
  }
}
