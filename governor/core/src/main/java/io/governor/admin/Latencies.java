package io.governor.admin;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Counts durations in buckets, eight to each doubling, so a percentile is right within 7%. Unlike a
 * library's histogram, it lets threads record without contending for a counter.
 */
final class Latencies {
  private static final int SPLIT_BITS = 3;
  private static final int SHORTEST_BITS = 13; // 8 microseconds
  private static final int LONGEST_BITS = 42; // 73 minutes
  private static final int BUCKETS = (LONGEST_BITS - SHORTEST_BITS) << SPLIT_BITS;
  private static final int SPLIT_MASK = (1 << SPLIT_BITS) - 1;

  private final List<LongAdder> buckets = Stream.generate(LongAdder::new).limit(BUCKETS).toList();

  void record(long nanos) {
    long bounded = Math.max(1L << SHORTEST_BITS, Math.min((1L << LONGEST_BITS) - 1, nanos));
    int bits = 63 - Long.numberOfLeadingZeros(bounded);
    int split = (int) (bounded >> (bits - SPLIT_BITS)) & SPLIT_MASK;
    buckets.get(((bits - SHORTEST_BITS) << SPLIT_BITS) + split).increment();
  }

  List<Long> counts() {
    return buckets.stream().map(LongAdder::sum).toList();
  }

  /** The duration that this share of the counted ones stay within; 0 if there are none. */
  static double percentileMillis(List<Long> counts, double share) {
    double rank = share * (double) counts.stream().mapToLong(Long::longValue).sum();
    long below = 0;
    for (int i = 0; i < counts.size() && rank > 0; i++) {
      below += counts.get(i);
      if ((double) below >= rank) {
        double middle = 1 + ((i & SPLIT_MASK) + 0.5) / (1 << SPLIT_BITS);
        return Math.scalb(middle, SHORTEST_BITS + (i >> SPLIT_BITS)) / 1e6;
      }
    }
    return 0;
  }
}
