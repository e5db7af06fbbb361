package io.governor.bench.simulation;

import java.util.stream.IntStream;

/**
 * What other servers make of a workload.
 *
 * @param healthyOnStock whether stock Tomcat serves all of it, and keeps nobody waiting long
 * @param mostRequests the most that a fixed limit serves, once the fault has settled
 * @param mostWork the most work that one does in that time, on requests that it serves
 */
record Peers(boolean healthyOnStock, double mostRequests, double mostWork) {
  private static final double LONG_WAIT_SECONDS = 0.5;

  /** In a stall, or for a user who waits for each answer. */
  private static final double PATIENT_WAIT_SECONDS = 3;

  static Peers on(Workload workload) {
    if (workload.sources.isEmpty()) {
      return new Peers(false, 0, 0);
    }
    double requests = 0;
    double work = 0;
    for (int limit : limitsFor(workload)) {
      Run run = Run.of(workload, machine -> PlainServer.limitedTo(limit, machine));
      requests = Math.max(requests, run.goodput(each -> 1));
      work = Math.max(work, run.goodput(workload::costOf));
    }
    return new Peers(isHealthyOnStock(workload), requests, work);
  }

  /** The numbers that an operator might try: by the processors, by the pool, and round ones. */
  private static int[] limitsFor(Workload workload) {
    int pool = workload.pool;
    return IntStream.of(workload.cores, pool, 2 * pool, 4 * pool, 16, 64, 200, 1000)
        .distinct()
        .toArray();
  }

  private static boolean isHealthyOnStock(Workload workload) {
    return Run.of(workload, PlainServer::stock)
        .outcomes()
        .allMatch(
            outcome ->
                outcome.seconds() - outcome.work().seconds()
                    <= (workload.stallUntil > 0 || outcome.source().users > 0
                        ? PATIENT_WAIT_SECONDS
                        : LONG_WAIT_SECONDS));
  }
}
