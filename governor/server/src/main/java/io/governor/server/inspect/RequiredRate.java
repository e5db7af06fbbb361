package io.governor.server.inspect;

import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;

/**
 * The lowest rate at which a limit would have refused none of one key's requests, as a count for
 * each of the limit's periods. It is worked out as the requests go by, at rising times, and keeps
 * only those that can still matter. It takes no account of {@code wait}.
 */
abstract class RequiredRate extends SpendingSeries {
  final Allowance allowance;
  private long spent;
  private double count;

  private RequiredRate(Allowance allowance) {
    this.allowance = allowance;
  }

  static RequiredRate under(Allowance allowance) {
    return switch (allowance.algorithm()) {
      case TOKEN_BUCKET, LEAKY_BUCKET -> new OfBucket(allowance);
      case FIXED_WINDOW -> new OfFixedWindow(allowance);
      case SLIDING_LOG -> new OfSlidingLog(allowance);
    };
  }

  /** The burst that a bucket keeps at any rate; or -1 if it is the rate's count, and follows it. */
  static long fixedBurst(Allowance allowance) {
    long burst = allowance.capacity() - (allowance.algorithm() == Algorithm.LEAKY_BUCKET ? 1 : 0);
    return burst == allowance.rate().count() ? -1 : burst;
  }

  final void add(long nanos, long cost) {
    count = Math.max(count, countFor(nanos, spent, cost));
    spent += cost;
  }

  /** A rate's count is whole, and at least one. */
  final long count() {
    return Math.max(1, (long) Math.ceil(count - 1e-6));
  }

  final void dropOlderThanAPeriod(long now) {
    while (size() > 0 && now - nanos(0) >= allowance.periodNanos()) {
      dropFirst();
    }
  }

  /** The count that admits this request, given that all before it were admitted. */
  abstract double countFor(long now, long spentBefore, long cost);

  /**
   * A bucket admits all if, over every stretch of time, no more is spent than the burst and what
   * the rate refills. So the rate must be the steepest slope from an earlier point to the present
   * one, lowered by the burst. That slope starts on the lower convex hull of the points. And since
   * only the steepest of all is wanted, a point that has lost to its successor never matters again.
   */
  private static final class OfBucket extends RequiredRate {
    OfBucket(Allowance allowance) {
      super(allowance);
    }

    @Override
    double countFor(long now, long spentBefore, long cost) {
      long burst = fixedBurst(allowance);
      // A leaky bucket asks only that the line ahead of a request be no longer than the burst.
      long owed = spentBefore + (allowance.algorithm() == Algorithm.LEAKY_BUCKET ? 0 : cost);
      if (burst < 0) {
        // A burst that equals the count is what one more period would refill.
        extendHull(now, spentBefore);
        return steepestTo(now + allowance.periodNanos(), owed);
      }
      double needed = size() == 0 ? 0 : steepestTo(now, owed - burst);
      extendHull(now, spentBefore);
      return needed;
    }

    private double steepestTo(long nanos, long level) {
      while (size() > 1 && slopeToNext(0) <= slope(0, nanos, level)) {
        dropFirst();
      }
      return slope(0, nanos, level) * (double) allowance.periodNanos();
    }

    private void extendHull(long now, long spentBefore) {
      while (size() > 1 && slopeToNext(size() - 2) >= slope(size() - 1, now, spentBefore)) {
        dropLast();
      }
      addPoint(now, spentBefore);
    }
  }

  /** The one point is the start of the latest window. */
  private static final class OfFixedWindow extends RequiredRate {
    OfFixedWindow(Allowance allowance) {
      super(allowance);
    }

    @Override
    double countFor(long now, long spentBefore, long cost) {
      dropOlderThanAPeriod(now);
      if (size() == 0) {
        addPoint(now, spentBefore);
      }
      return (double) (spentBefore + cost - spent(0));
    }
  }

  /**
   * Requests within one slice of a period share a point, with the time of the latest. That bounds
   * the points, and can only err towards a rate that is a little higher.
   */
  private static final class OfSlidingLog extends RequiredRate {
    private static final int SLICES = 10_000;

    OfSlidingLog(Allowance allowance) {
      super(allowance);
    }

    @Override
    double countFor(long now, long spentBefore, long cost) {
      dropOlderThanAPeriod(now);
      long slice = Math.max(1, allowance.periodNanos() / SLICES);
      long level = spentBefore;
      if (size() > 0 && nanos(size() - 1) / slice == now / slice) {
        level = spent(size() - 1);
        dropLast();
      }
      addPoint(now, level);
      return (double) (spentBefore + cost - spent(0));
    }
  }
}
