package io.governor.bench.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Governor must do on any workload. A score is compared with the bound that it must reach. */
enum Property {
  /** What stock Tomcat serves well, Governor serves. The score is the part that it serves. */
  DOES_NO_HARM(0.99, 0.99),

  /** The score is its goodput as a part of the best fixed limit's, once the fault has settled. */
  NEEDS_NO_NUMBERS(0.9, 0.95),

  /** The score is the part served of the worst-off flow that is healthy and asks for little. */
  SPARES_THE_HEALTHY(0.99, 0.95),

  /** The score is the part of a crowd of visitors that is never bumped. */
  KEEPS_VISITORS_IN(0.99, 0.9),

  /** The score is the part of the pool that serves a crowd, once the first of its visits end. */
  FILLS_UP_WITH_VISITORS(0.88, 0.9);

  private static final int SMALLEST_SHARED_POOL = 6;
  private static final int FEWEST_REQUESTS = 100;

  final double bound;

  /** The part of the workloads on which it must hold. */
  final double wanted;

  Property(double bound, double wanted) {
    this.bound = bound;
    this.wanted = wanted;
  }

  /** Null if the property says nothing about this workload. */
  @Nullable Double score(Workload workload, Run governed, Peers peers) {
    boolean ofVisits = this == KEEPS_VISITORS_IN || this == FILLS_UP_WITH_VISITORS;
    if (ofVisits == workload.crowds.isEmpty()) {
      return null;
    }
    return switch (this) {
      case KEEPS_VISITORS_IN -> 1 - governed.crowds.get(1).figuresFrom(0).bumped();
      case FILLS_UP_WITH_VISITORS ->
          governed
              .crowds
              .get(1)
              .useBetween(
                  workload.faultFrom + workload.settling, workload.seconds + workload.settling);
      case DOES_NO_HARM -> peers.healthyOnStock() ? Run.servedShare(governed.outcomes()) : null;
      case NEEDS_NO_NUMBERS -> goodputAgainst(peers, workload, governed);
      case SPARES_THE_HEALTHY ->
          workload.pool >= SMALLEST_SHARED_POOL && !workload.hiddenPool
              ? worstOfTheModest(workload, governed)
              : null;
    };
  }

  /** A flow of under a hundred requests cannot show 99%, so all such flows count as one. */
  private static @Nullable Double worstOfTheModest(Workload workload, Run governed) {
    var flows = new ArrayList<List<Run.Outcome>>();
    var rare = new ArrayList<Run.Outcome>();
    for (Source source : workload.sources) {
      List<Run.Outcome> own =
          source.modest ? judged(source, workload, governed).toList() : List.of();
      if (own.size() < FEWEST_REQUESTS) {
        rare.addAll(own);
      } else {
        flows.add(own);
      }
    }
    if (!rare.isEmpty()) {
      flows.add(rare);
    }
    return flows.stream()
        .map(flow -> Run.servedShare(flow.stream()))
        .min(Double::compare)
        .orElse(null);
  }

  private static Stream<Run.Outcome> judged(Source source, Workload workload, Run governed) {
    double from = source.sharesRouteWithFault ? workload.faultFrom + workload.settling : 0;
    return governed.between(from, workload.seconds).filter(outcome -> outcome.source() == source);
  }

  /**
   * Fairness trades cheap requests for dear ones, or the other way round. So goodput is counted
   * both in requests and in the work that they did, and the better ratio is the score.
   */
  private static double goodputAgainst(Peers peers, Workload workload, Run governed) {
    return peers.mostRequests() == 0
        ? 1
        : Math.max(
            governed.goodput(work -> 1) / peers.mostRequests(),
            governed.goodput(workload::costOf) / peers.mostWork());
  }
}
