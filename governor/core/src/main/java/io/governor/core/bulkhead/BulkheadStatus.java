package io.governor.core.bulkhead;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bulkhead at one moment.
 *
 * @param used the permits, or for a pool the connections, that the running requests amount to
 * @param lanes those in recent use
 */
public record BulkheadStatus(
    BulkheadRule rule,
    int running,
    double used,
    int waiting,
    boolean underPressure,
    List<LaneStatus> lanes) {

  /**
   * One lane at that moment.
   *
   * @param usefulConcurrency the limit found in an overload, where no pool tells it
   */
  public record LaneStatus(
      LaneRule rule,
      int running,
      int waiting,
      double offeredPerSecond,
      double serviceMillis,
      @Nullable Integer usefulConcurrency,
      boolean overloaded) {

    static LaneStatus of(Lane lane, long now) {
      return new LaneStatus(
          lane.rule,
          lane.running,
          lane.waiting,
          lane.workload.arrivalsPerNano(now) * 1e9,
          lane.workload.meanNanos() / 1e6,
          lane.useful.found(),
          lane.isOverloaded(now));
    }
  }
}
