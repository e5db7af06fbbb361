package io.governor.server.inspect;

import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import java.util.ArrayDeque;

/**
 * The lowest rate at which a limit would have refused none of one key's requests, as a count for
 * each of the limit's periods. It is worked out as the requests go by, at rising times, and keeps
 * only those that can still matter. It takes no account of {@code wait}.
 */
abstract class Need {
  /** A moment, and what the key had spent before it. */
  private record Point(long nanos, double spent) {
    double slopeTo(Point later) {
      return (later.spent - spent) / (double) (later.nanos - nanos);
    }
  }

  final Allowance allowance;
  final ArrayDeque<Point> points = new ArrayDeque<>(1);
  double spent;
  double count;

  private Need(Allowance allowance) {
    this.allowance = allowance;
  }

  static Need under(Allowance allowance) {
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
    count = Math.max(count, countFor(new Point(nanos, spent), (double) cost));
    spent += (double) cost;
  }

  /** A rate's count is whole, and at least one. */
  final long count() {
    return Math.max(1, (long) Math.ceil(count - 1e-6));
  }

  /** The count that admits this request, given that all before it were admitted. */
  abstract double countFor(Point now, double cost);

  /**
   * A bucket admits all if, over every stretch of time, no more is spent than the burst and what
   * the rate refills. So the rate must be the steepest slope from an earlier point to the present
   * one, lowered by the burst. That slope starts on the lower convex hull of the points. And since
   * only the steepest of all is wanted, a point that has lost to its successor never matters again.
   */
  private static final class OfBucket extends Need {
    OfBucket(Allowance allowance) {
      super(allowance);
    }

    @Override
    double countFor(Point now, double cost) {
      long burst = fixedBurst(allowance);
      // A leaky bucket asks only that the line ahead of a request be no longer than the burst.
      double owed = now.spent() + (allowance.algorithm() == Algorithm.LEAKY_BUCKET ? 0 : cost);
      if (burst < 0) {
        // A burst that equals the count is what one more period would refill.
        extendHull(now);
        return steepestTo(new Point(now.nanos() + allowance.periodNanos(), owed));
      }
      double needed =
          points.isEmpty() ? 0 : steepestTo(new Point(now.nanos(), owed - (double) burst));
      extendHull(now);
      return needed;
    }

    private double steepestTo(Point end) {
      Point start = points.removeFirst();
      while (!points.isEmpty() && start.slopeTo(points.getFirst()) <= start.slopeTo(end)) {
        start = points.removeFirst();
      }
      points.addFirst(start);
      return start.slopeTo(end) * (double) allowance.periodNanos();
    }

    private void extendHull(Point now) {
      while (points.size() > 1) {
        Point last = points.removeLast();
        if (points.getLast().slopeTo(last) < last.slopeTo(now)) {
          points.addLast(last);
          break;
        }
      }
      points.addLast(now);
    }
  }

  /** The one point is the start of the latest window. */
  private static final class OfFixedWindow extends Need {
    OfFixedWindow(Allowance allowance) {
      super(allowance);
    }

    @Override
    double countFor(Point now, double cost) {
      if (points.isEmpty() || now.nanos() - points.getFirst().nanos() >= allowance.periodNanos()) {
        points.clear();
        points.add(now);
      }
      return now.spent() + cost - points.getFirst().spent();
    }
  }

  /**
   * Requests within one slice of a period share a point, with the time of the latest. That bounds
   * the points, and can only err towards a rate that is a little higher.
   */
  private static final class OfSlidingLog extends Need {
    private static final int SLICES = 10_000;

    OfSlidingLog(Allowance allowance) {
      super(allowance);
    }

    @Override
    double countFor(Point now, double cost) {
      long period = allowance.periodNanos();
      while (!points.isEmpty() && now.nanos() - points.getFirst().nanos() >= period) {
        points.removeFirst();
      }
      long slice = Math.max(1, period / SLICES);
      boolean shares = !points.isEmpty() && points.getLast().nanos() / slice == now.nanos() / slice;
      points.addLast(shares ? new Point(now.nanos(), points.removeLast().spent()) : now);
      return now.spent() + cost - points.getFirst().spent();
    }
  }
}
