package io.governor.bench.load;

import java.time.Duration;
import java.util.SortedMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts one stream's outcomes without allocating. */
final class Tally {
  private static final long LONGEST_NANOS = Duration.ofHours(1).toNanos();

  private final Histogram lag = newHistogram();
  private final Histogram served = newHistogram();
  private final Histogram refused = newHistogram();
  private long late;
  private long failed;
  private long connects;

  void sent(long lagNanos) {
    lag.recordValue(Math.min(lagNanos, LONGEST_NANOS));
  }

  static boolean serves(int status) {
    return status / 100 == 2;
  }

  void answered(int status, long tookNanos) {
    if (serves(status)) {
      served.recordValue(Math.min(tookNanos, LONGEST_NANOS));
    } else if (status == 429 || status == 503) {
      refused.recordValue(Math.min(tookNanos, LONGEST_NANOS));
    } else {
      failed++;
    }
  }

  void late() {
    late++;
  }

  void failed() {
    failed++;
  }

  void connected() {
    connects++;
  }

  void add(Tally other) {
    lag.add(other.lag);
    served.add(other.served);
    refused.add(other.refused);
    late += other.late;
    failed += other.failed;
    connects += other.connects;
  }

  Result result(
      String name,
      double seconds,
      SortedMap<Duration, Result> timeline,
      @Nullable VisitFigures visits) {
    return new Result(
        name,
        seconds,
        lag.getTotalCount(),
        served.getTotalCount(),
        refused.getTotalCount(),
        late,
        failed,
        connects,
        millisAt(served, 50),
        millisAt(served, 99),
        millisAt(refused, 99),
        millisAt(lag, 99),
        timeline,
        visits);
  }

  private static double millisAt(Histogram times, double percentile) {
    return times.getTotalCount() == 0 ? Double.NaN : times.getValueAtPercentile(percentile) / 1e6;
  }

  private static Histogram newHistogram() {
    return new Histogram(1_000, LONGEST_NANOS, 3);
  }
}
