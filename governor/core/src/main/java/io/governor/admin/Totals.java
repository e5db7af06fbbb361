package io.governor.admin;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What was counted up to a reading of the clock; or, as the difference of two, in a span of time.
 *
 * @param latencies the requests that were served, in the buckets of {@link Latencies}
 */
record Totals(long nanos, long offered, Map<Cause, Long> refusals, List<Long> latencies) {
  /** What was counted after the earlier totals. It holds only the causes that refused. */
  Totals since(Totals earlier) {
    var more = new HashMap<>(refusals);
    more.replaceAll((cause, count) -> count - earlier.refusals.getOrDefault(cause, 0L));
    more.values().removeIf(count -> count <= 0);
    return new Totals(
        nanos - earlier.nanos,
        offered - earlier.offered,
        more,
        IntStream.range(0, latencies.size())
            .mapToObj(i -> latencies.get(i) - earlier.latencies.get(i))
            .toList());
  }

  long served() {
    return latencies.stream().mapToLong(Long::longValue).sum();
  }

  long refused(Predicate<Cause> which) {
    return refusals.keySet().stream().filter(which).mapToLong(this::refused).sum();
  }

  long refused(Cause cause) {
    return refusals.getOrDefault(cause, 0L);
  }

  /** The causes, with the one that refused most first. */
  List<Cause> causes() {
    return refusals.entrySet().stream()
        .sorted(Map.Entry.<Cause, Long>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  double perSecond(long count) {
    return nanos == 0 ? 0 : (double) count * 1e9 / (double) nanos;
  }

  double latencyMillis(double share) {
    return Latencies.percentileMillis(latencies, share);
  }
}
