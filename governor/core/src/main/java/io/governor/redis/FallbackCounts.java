package io.governor.redis;

import io.governor.core.conf.Rate;
import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Counts;
import io.governor.core.limit.Reservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One node's part of a limit, counted here while Redis is out of reach. */
record FallbackCounts(Counts local, int nodes) implements Counts {
  /** About 36 years: a period or a wait that cannot overflow. */
  private static final long LONGEST_NANOS = 1L << 60;

  @Override
  public Reservation charge(String key, Allowance whole, long cost, long maxWaitNanos) {
    Allowance part = of(whole);
    if (cost <= part.capacity()) {
      return local.charge(key, part, cost, maxWaitNanos);
    }
    if (whole.algorithm() == Algorithm.SLIDING_LOG) {
      return Reservation.refuse(Cluster.BEAT_NANOS + maxWaitNanos, 0);
    }
    // The cost fits the limit but not the share. It takes all of that, and owes the rest.
    Reservation first = local.charge(key, part, part.capacity(), maxWaitNanos);
    if (!first.admitted()) {
      return first;
    }
    List<Reservation> pieces = new ArrayList<>(List.of(first));
    for (long owed = cost - part.capacity(); owed > 0; owed -= part.capacity()) {
      pieces.add(local.charge(key, part, Math.min(owed, part.capacity()), LONGEST_NANOS));
    }
    long resetNanos = pieces.get(pieces.size() - 1).resetNanos();
    return Reservation.admit(
        first.waitNanos(), 0, resetNanos, used -> settle(pieces, part.capacity(), cost, used));
  }

  @Override
  public void giveBack(String key, Allowance whole, long amount) {
    local.giveBack(key, of(whole), amount);
  }

  @Override
  public Reservation hold(Allowance whole, long slots) {
    Allowance part = of(whole);
    return slots <= part.capacity()
        ? local.hold(part, slots)
        : Reservation.refuse(Cluster.BEAT_NANOS, part.capacity());
  }

  @Override
  public Reservation enter(String key, int permits) {
    return local.enter(key, Math.max(1, permits / nodes));
  }

  /** Leaves the key's log no more room than this node's part of what the cluster had left. */
  void startFrom(String key, Allowance whole, long remaining) {
    Allowance part = of(whole);
    long excess = local.charge(key, part, 0, 0).remaining() - remaining / nodes;
    if (excess > 0) {
      local.charge(key, part, excess, 0);
    }
  }

  /** The count is rounded to a whole number, and the period made to suit, so the rate is exact. */
  private Allowance of(Allowance whole) {
    long count = Math.max(1, whole.rate().count() / nodes);
    double exactNanos = Math.ceil(whole.nanosPerToken() * nodes * (double) count);
    long periodNanos = Math.min(LONGEST_NANOS, (long) exactNanos);
    if (whole.algorithm() == Algorithm.SLIDING_LOG) {
      periodNanos = Math.max(periodNanos, whole.periodNanos());
    }
    long capacity =
        whole.algorithm() == Algorithm.LEAKY_BUCKET
            ? (whole.capacity() - 1) / nodes + 1
            : Math.max(1, whole.capacity() / nodes);
    return new Allowance(
        whole.algorithm(), new Rate(count, Duration.ofNanos(periodNanos)), capacity);
  }

  private static void settle(List<Reservation> pieces, long size, long cost, long used) {
    for (int i = pieces.size() - 1; i >= 0; i--) {
      long piece = Math.min(size, cost - i * size);
      pieces.get(i).settle(Math.max(0, Math.min(piece, used - i * size)));
    }
  }
}
