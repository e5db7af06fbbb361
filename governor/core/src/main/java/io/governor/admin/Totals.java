package io.governor.admin;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The counts up to one moment, or the counts of a span of time if it is the difference of two.
 *
 * @param delays the requests that limits held back
 * @param abandonments the requests whose client left, by what they waited for
 * @param latencies the requests that were served, in the buckets of {@link Latencies}
 */
record Totals(
    long nanos,
    long offered,
    long failed,
    Map<Cause, Long> refusals,
    Map<Cause, Long> delays,
    Map<Cause, Long> abandonments,
    long abandoned,
    List<Long> latencies) {

  /** What was counted after the earlier totals. Causes whose count has not risen are left out. */
  Totals since(Totals earlier) {
    return new Totals(
        nanos - earlier.nanos,
        offered - earlier.offered,
        failed - earlier.failed,
        rise(earlier.refusals, refusals),
        rise(earlier.delays, delays),
        rise(earlier.abandonments, abandonments),
        abandoned - earlier.abandoned,
        IntStream.range(0, latencies.size())
            .mapToObj(i -> latencies.get(i) - earlier.latencies.get(i))
            .toList());
  }

  static long sum(Map<Cause, Long> counts, Predicate<Cause> which) {
    return counts.entrySet().stream()
        .filter(count -> which.test(count.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  static <K> Map<K, Long> sumBy(Map<Cause, Long> counts, Function<Cause, K> key) {
    var sums = new HashMap<K, Long>();
    counts.forEach((cause, count) -> sums.merge(key.apply(cause), count, Long::sum));
    return sums;
  }

  long served() {
    return latencies.stream().mapToLong(Long::longValue).sum();
  }

  long refused(Predicate<Cause> which) {
    return sum(refusals, which);
  }

  long refused(Cause cause) {
    return refusals.getOrDefault(cause, 0L);
  }

  /** The causes of refusals, with the one that refused most first. */
  List<Cause> causes() {
    return refusals.entrySet().stream()
        .sorted(Map.Entry.<Cause, Long>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** What each cause did to requests, with the one that affected most requests first. */
  Map<Cause, Impact> impacts() {
    var impacts = new HashMap<Cause, Impact>();
    refusals.forEach(
        (cause, n) ->
            impacts.put(
                cause, cause.isEnforced() ? new Impact(n, 0, 0, 0) : new Impact(0, n, 0, 0)));
    delays.forEach(
        (cause, n) -> {
          if (cause.isEnforced()) {
            impacts.merge(cause, new Impact(0, 0, n, 0), Impact::plus);
          }
        });
    abandonments.forEach((cause, n) -> impacts.merge(cause, new Impact(0, 0, 0, n), Impact::plus));
    var sorted = new LinkedHashMap<Cause, Impact>();
    impacts.entrySet().stream()
        .sorted(
            Map.Entry.comparingByValue(
                Comparator.comparingLong(Impact::affected)
                    .thenComparingLong(Impact::wouldRefuse)
                    .reversed()))
        .forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
    return sorted;
  }

  double perSecond(long count) {
    return nanos == 0 ? 0 : (double) count * 1e9 / (double) nanos;
  }

  double latencyMillis(double share) {
    return Latencies.percentileMillis(latencies, share);
  }

  private static Map<Cause, Long> rise(Map<Cause, Long> from, Map<Cause, Long> to) {
    var more = new HashMap<>(to);
    more.replaceAll((cause, count) -> count - from.getOrDefault(cause, 0L));
    more.values().removeIf(count -> count <= 0);
    return more;
  }
}
