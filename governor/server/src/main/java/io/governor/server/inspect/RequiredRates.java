package io.governor.server.inspect;

import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.conf.Rate;
import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import java.util.HashMap;
import java.util.Map;

/**
 * What rate the clients of one limit need. Past {@link #MOST_KEYS} it follows a random half of
 * them, then a quarter, and so on, each from its first request.
 */
final class RequiredRates {
  static final int MOST_KEYS = 200_000;

  private final Map<Long, RequiredRate> byHash = new HashMap<>();
  private final Allowance allowance;
  private int halvings;

  RequiredRates(Allowance allowance) {
    this.allowance = allowance;
  }

  /** Stands for a key, so that its length costs no memory. */
  static long hash(String key) {
    return Hashing.komihash5_0().hashCharsToLong(key);
  }

  void add(String key, long nanos, long cost) {
    long hash = hash(key);
    if (!follows(hash)) {
      return;
    }
    byHash.computeIfAbsent(hash, first -> RequiredRate.under(allowance)).add(nanos, cost);
    if (byHash.size() > MOST_KEYS) {
      halvings++;
      byHash.keySet().removeIf(known -> !follows(known));
    }
  }

  boolean isSample() {
    return halvings > 0;
  }

  long clients() {
    return (long) byHash.size() << halvings;
  }

  /** The lowest rate that spares 99.9% of the clients, as the conf would have it. */
  String sparingNearlyAll() {
    long[] counts = byHash.values().stream().mapToLong(RequiredRate::count).sorted().toArray();
    long count = counts[counts.length - 1 - counts.length / 1000];
    String rate = "rate = \"" + new Rate(count, allowance.rate().period()) + "\"";
    Algorithm algorithm = allowance.algorithm();
    if (algorithm == Algorithm.FIXED_WINDOW || algorithm == Algorithm.SLIDING_LOG) {
      return rate;
    }
    long burst = RequiredRate.fixedBurst(allowance);
    return rate + ", burst = " + (burst < 0 ? count : burst);
  }

  private boolean follows(long hash) {
    return Long.numberOfLeadingZeros(hash) >= halvings;
  }
}
