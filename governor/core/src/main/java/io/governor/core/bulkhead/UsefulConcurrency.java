package io.governor.core.bulkhead;

import org.jspecify.annotations.Nullable;

/**
 * Finds how many requests an overloaded lane can usefully run, where no pool tells.
 *
 * <p>Below some number, throughput grows in step with concurrency; above it, only latency does.
 * This looks for that knee by trial: it measures throughput at the present limit, then at a lower
 * or higher one, and keeps whichever serves as much with less. Each verdict compares two adjacent
 * measurements and no remembered baseline, so a long overload cannot make the limit creep up; and
 * it judges by throughput, which a few slow requests do not change.
 *
 * <p>The limit binds only while the lane is overloaded or {@link Crowding crowded}, so it cannot
 * harm calm traffic.
 */
final class UsefulConcurrency {
  private static final long EPOCH_NANOS = 120_000_000;
  private static final int EPOCH_SAMPLES = 48;

  /** A trial costs some throughput or latency, so a settled limit is tried only now and then. */
  private static final int RESTING_EPOCHS = 6;

  private static final double LARGE_STEP = 2;
  private static final double SMALL_STEP = 1.25;

  /**
   * Elasticity is the relative change in throughput for a relative change in the limit: 1 below the
   * knee, and 0 above. The gap between these two keeps noise from walking the limit.
   */
  private static final double LOWER_IF_BELOW = 0.25;

  private static final double RAISE_IF_ABOVE = 0.5;

  /** What was learned in one overload is the starting point of the next, if that comes soon. */
  private static final long REMEMBER_NANOS = 10_000_000_000L;

  private int limit = Integer.MAX_VALUE;
  private int kept;
  private double keptThroughput;
  private double step;
  private int rest;
  private long changedAt;
  private long epochStart;
  private int epochSamples;
  private long lastSampleAt;

  UsefulConcurrency(long now) {
    lastSampleAt = now;
  }

  int limit() {
    return limit;
  }

  /** The limit last found, or null if none was looked for. */
  @Nullable Integer found() {
    return limit == Integer.MAX_VALUE ? null : kept;
  }

  /**
   * The lane has become overloaded with so many requests running. Trials from there would each last
   * several of the latencies that they are meant to cure, so if far fewer would do, they start at
   * that.
   *
   * @param needed how many would run at its throughput, were they as quick as usual
   */
  void begin(int running, double needed, long now) {
    if (limit == Integer.MAX_VALUE || now - lastSampleAt > REMEMBER_NANOS) {
      double reckoned = SMALL_STEP * needed + 1;
      boolean farFewer = reckoned < running / LARGE_STEP;
      kept = Math.max(1, farFewer ? (int) reckoned : running);
      step = farFewer && kept < running / 4 ? LARGE_STEP : 1 / LARGE_STEP;
    }
    rest = 0;
    tryLimit(kept, now);
  }

  /** Drops what the trials have found, for a limit that was reckoned in another way. */
  void restartAt(int reckoned, long now) {
    kept = reckoned;
    step = LARGE_STEP;
    rest = 0;
    lastSampleAt = now;
    tryLimit(kept, now);
  }

  long changedAt() {
    return changedAt;
  }

  /** A request of the overloaded lane has finished. The next trial stays within the bounds. */
  void sample(long admittedAt, long meanNanos, int least, int most, long now) {
    lastSampleAt = now;
    if (epochSamples < 0) {
      // The epoch starts once a request that was admitted under this limit comes out.
      if (admittedAt - changedAt >= 0) {
        epochStart = now;
        epochSamples = 0;
      }
    } else if (++epochSamples >= EPOCH_SAMPLES
        && now - epochStart >= Math.max(EPOCH_NANOS, 2 * meanNanos)) {
      conclude(epochSamples / (double) (now - epochStart), least, most, now);
    }
  }

  private void conclude(double throughput, int least, int most, long now) {
    if (limit == kept) {
      keptThroughput = throughput;
    } else if (isBetter(throughput)) {
      kept = limit;
      keptThroughput = throughput;
      step = Math.max(1 / LARGE_STEP, Math.min(LARGE_STEP, step * Math.sqrt(step)));
    } else {
      turnBack();
      tryLimit(kept, now);
      return;
    }
    int next = rest-- > 0 ? kept : Math.min(most, Math.max(least, stepped()));
    if (next == kept && rest < 0) {
      if (step > SMALL_STEP) {
        step = 1 / LARGE_STEP; // There is no room above, and no sign yet that the knee is near.
      } else {
        turnBack();
      }
    }
    tryLimit(next, now);
  }

  private boolean isBetter(double throughput) {
    double elasticity = Math.log(throughput / keptThroughput) / Math.log((double) limit / kept);
    return limit < kept ? elasticity < LOWER_IF_BELOW : elasticity > RAISE_IF_ABOVE;
  }

  /** After a large step that failed comes a small one the same way; after that, the other way. */
  private void turnBack() {
    boolean wasLarge = Math.max(step, 1 / step) > SMALL_STEP;
    step = (step > 1) == wasLarge ? SMALL_STEP : 1 / SMALL_STEP;
    rest = wasLarge ? 0 : RESTING_EPOCHS;
  }

  private int stepped() {
    return (int) (step > 1 ? Math.ceil(kept * step) : Math.floor(kept * step));
  }

  private void tryLimit(int next, long now) {
    limit = next;
    changedAt = now;
    epochSamples = -1;
  }
}
