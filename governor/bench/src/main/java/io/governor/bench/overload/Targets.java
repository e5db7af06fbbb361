package io.governor.bench.overload;

import static io.governor.bench.report.Target.atLeast;
import static io.governor.bench.report.Target.atMost;
import static io.governor.bench.report.Target.share;

import io.governor.bench.load.Traffic;
import io.governor.bench.server.Contender;

/**
 * The kinds of target that scenarios set. A bound that rests on another server is measured in the
 * same run, because figures from two runs of a shared machine cannot be compared.
 */
final class Targets {
  private Targets() {}

  static Goal allServed(Traffic stream) {
    return served(stream, 1);
  }

  static Goal served(Traffic stream, double bound) {
    return (cell, others) -> share(stream.name() + " served", cell.of(stream).share(), bound);
  }

  static Goal perSecond(Traffic stream, double bound) {
    return (cell, others) ->
        atLeast(stream.name() + " a second", cell.of(stream).servedPerSecond(), bound);
  }

  static Goal p99(Traffic stream, double millis) {
    return (cell, others) ->
        atMost("p99 of " + stream.name() + ", ms", cell.of(stream).p99Millis(), millis);
  }

  /** The first stream's p99 is at most so many times that of a peer in a scenario. */
  static Goal p99Beside(Contender peer, Scenario scenario, double times) {
    return (cell, others) ->
        atMost(
            "p99, ms (%s times %s in %s)".formatted(times, peer, scenario),
            cell.main().p99Millis(),
            times * others.get(peer, scenario).main().p99Millis());
  }

  /** All streams together are served at a part of what a semaphore serves in a scenario. */
  static Goal ofCapacity(Scenario scenario, double bound) {
    return (cell, others) -> {
      double capacity = others.get(Contender.SEMAPHORE, scenario).servedPerSecond();
      return share("of capacity", cell.servedPerSecond() / capacity, bound);
    };
  }

  /** A stream is served at a part of the rate that the scenario's hand-written conf reaches. */
  static Goal ofByHand(Scenario scenario, Traffic stream, double bound) {
    return (cell, others) -> {
      double byHand = others.get(Contender.GOVERNOR_BY_HAND, scenario).of(stream).servedPerSecond();
      return share(
          stream.name() + ", of by hand", cell.of(stream).servedPerSecond() / byHand, bound);
    };
  }

  /** As {@link #ofCapacity}, but beside the same server without Governor. */
  static Goal ofBare(Scenario scenario, double bound) {
    return (cell, others) -> {
      Contender bare = cell.contender().bare();
      double best = others.get(bare, scenario).servedPerSecond();
      return share("of " + bare + " in " + scenario, cell.servedPerSecond() / best, bound);
    };
  }

  static Goal noOutOfMemory() {
    return (cell, others) -> atMost("OutOfMemoryErrors", (double) cell.outOfMemoryErrors(), 0);
  }
}
