package io.governor.bench.overload;

import io.governor.bench.app.Work;
import io.governor.bench.load.Traffic;
import java.time.Duration;
import java.util.List;

/**
 * What a server is put through.
 *
 * @param calmPerSecond orders while the server warms up, and again while it recovers
 * @param calmWork how the application works at those times
 * @param work how it works during the scenario
 * @param settle the part of the streams that is not counted
 */
record Plan(
    double calmPerSecond, Work calmWork, Work work, Duration settle, List<Traffic> streams) {

  static Plan of(Sizes sizes, Traffic... streams) {
    double calm = Sizes.CALM * sizes.idealPerSecond();
    return new Plan(calm, sizes.work(), sizes.work(), sizes.settle(), List.of(streams));
  }

  /** The application works like this from its start. */
  Plan always(Work other) {
    return new Plan(calmPerSecond, other, other, settle, streams);
  }

  /** The application starts to work like this when the scenario begins. */
  Plan suddenly(Work other) {
    return new Plan(calmPerSecond, calmWork, other, settle, streams);
  }

  Plan countedFromTheStart() {
    return new Plan(calmPerSecond, calmWork, work, Duration.ZERO, streams);
  }

  Plan calmAt(double perSecond) {
    return new Plan(perSecond, calmWork, work, settle, streams);
  }

  Traffic calm(Duration length) {
    return Traffic.of("orders", "/order", calmPerSecond, length);
  }
}
