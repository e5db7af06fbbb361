package io.governor.bench.cost;

import io.governor.bench.load.LoadGenerator;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.server.RunningServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The processor time of a server process, as it answers requests on a port. */
record ProcessorTime(int port, Supplier<Duration> used) {
  private static final int RAMP_STEPS = 10;

  static ProcessorTime of(RunningServer server) {
    return new ProcessorTime(server.port(), new ThreadTimes(server.process()));
  }

  /**
   * Raises the load in steps over the first half of the time. Code that is not yet compiled cannot
   * take the full rate, and the compiler would then learn a storm of hang-ups as the usual case.
   */
  void warm(List<Traffic> streams) {
    Duration length = streams.get(0).stop();
    List<Traffic> ramp =
        IntStream.range(0, RAMP_STEPS)
            .mapToObj(step -> length.multipliedBy(step).dividedBy(2 * RAMP_STEPS))
            .flatMap(
                start ->
                    streams.stream()
                        .map(
                            whole ->
                                whole.withRate(whole.perSecond() / RAMP_STEPS).startingAt(start)))
            .toList();
    new LoadGenerator(port).run(length, ramp);
  }

  /** Not a number unless nearly every request got the answer that is being timed. */
  double microsPerRequest(Traffic traffic, boolean refused) {
    Duration before = used.get();
    Result result = new LoadGenerator(port).run(Duration.ZERO, traffic);
    Duration spent = used.get().minus(before);
    long asMeant = refused ? result.refused() : result.served();
    if (asMeant < 0.99 * result.sent()) {
      System.err.println("not timed, as too many answers were of another kind: " + result);
      return Double.NaN;
    }
    return spent.toNanos() / 1e3 / asMeant;
  }
}
