package io.governor.bench.load;

import java.time.Duration;
import org.HdrHistogram.Histogram;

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

  void answered(int status, long tookNanos) {
    if (status / 100 == 2) {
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

  Result result(String name, double seconds) {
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
        millisAt(lag, 99));
  }

  private static double millisAt(Histogram times, double percentile) {
    return times.getTotalCount() == 0 ? Double.NaN : times.getValueAtPercentile(percentile) / 1e6;
  }

  private static Histogram newHistogram() {
    return new Histogram(1_000, LONGEST_NANOS, 3);
  }
}
