package io.governor.core.bulkhead;

/** What a lane's traffic is like: how often requests come, and how long they take. */
final class Workload {
  private static final long RATE_WINDOW_NANOS = 250_000_000;

  /** Averages follow about this many of the latest requests. */
  private static final int MEMORY = 32;

  /** The first requests of a fresh server are slow, so a lane is not judged by them alone. */
  private static final int SETTLED_SAMPLES = 4 * MEMORY;

  private static final long SETTLED_NANOS = 1_000_000_000;

  /** A lane's usual speed is its best over one to two periods of this length. */
  private static final long USUAL_NANOS = 30_000_000_000L;

  private static final int SLOWED_DOWN = 4;

  private final long since;
  private long windowStart;
  private int windowArrivals;
  private double earlierPerNano;
  private long samples;
  private double meanNanos;
  private double meanLogNanos;
  private double meanHeldNanos;
  private double meanWorkingNanos;
  private long finishedAt;
  private double meanGapNanos;
  private long periodStart;
  private double lowestLogNanos = Double.POSITIVE_INFINITY;
  private double earlierLowestLogNanos = Double.POSITIVE_INFINITY;

  Workload(long now) {
    since = now;
    finishedAt = now;
    periodStart = now;
    windowStart = now;
  }

  void arrive(long now) {
    long elapsed = now - windowStart;
    if (elapsed >= Math.max(RATE_WINDOW_NANOS, meanNanos)) {
      earlierPerNano = (double) windowArrivals / elapsed;
      windowStart = now;
      windowArrivals = 0;
    }
    windowArrivals++;
  }

  /**
   * Records a finished request.
   *
   * @param workingNanos its time, less any wait for a connection
   * @param heldNanos its connection time
   */
  void sample(long nanos, double workingNanos, double heldNanos, long now) {
    double share = 1.0 / Math.min(++samples, MEMORY);
    meanNanos += (nanos - meanNanos) * share;
    meanLogNanos += (Math.log((double) Math.max(1, nanos)) - meanLogNanos) * share;
    meanWorkingNanos += (workingNanos - meanWorkingNanos) * share;
    meanHeldNanos += (heldNanos - meanHeldNanos) * share;
    meanGapNanos += (now - finishedAt - meanGapNanos) * share;
    finishedAt = now;
    if (now - periodStart >= USUAL_NANOS) {
      periodStart = now;
      earlierLowestLogNanos = lowestLogNanos;
      lowestLogNanos = Double.POSITIVE_INFINITY;
    }
    if (samples >= MEMORY / 4) {
      lowestLogNanos = Math.min(lowestLogNanos, meanLogNanos);
    }
  }

  double arrivalsPerNano(long now) {
    double window = Math.max(RATE_WINDOW_NANOS, meanNanos);
    double elapsed = (double) (now - windowStart);
    double lately = windowArrivals / Math.max(window, elapsed);
    return elapsed > 2 * window ? lately : Math.max(earlierPerNano, lately);
  }

  boolean isMeasured() {
    return samples > 0;
  }

  boolean isSettled(long now) {
    return samples >= SETTLED_SAMPLES || now - since >= SETTLED_NANOS;
  }

  long meanNanos() {
    return (long) meanNanos;
  }

  /**
   * The geometric mean, which a few slow requests hardly move, less the little that the bustle of a
   * burst adds.
   */
  double typicalNanos() {
    return Math.exp(meanLogNanos) / (isSlowedDown() ? 1 : Math.max(1, Math.min(1.5, slowdown())));
  }

  /** How many times longer than usual a typical request now takes. Zero until that is known. */
  private double slowdown() {
    return Math.exp(meanLogNanos - Math.min(lowestLogNanos, earlierLowestLogNanos));
  }

  /**
   * How many requests would be running at today's throughput, were they as quick as usual. Infinite
   * until that is known.
   */
  double unhurriedConcurrency() {
    return slowdown() > 0
        ? meanNanos / slowdown() / Math.max(1, meanGapNanos)
        : Double.POSITIVE_INFINITY;
  }

  /** Whether requests have become so much slower that they probably queue for something. */
  boolean isSlowedDown() {
    return slowdown() > SLOWED_DOWN;
  }

  /**
   * The mean time without such queueing, which must not pass for slow work that needs a deep queue.
   */
  long ownNanos() {
    return (long) (isSlowedDown() ? meanNanos / slowdown() : meanNanos);
  }

  /** Takes the present speed for the usual one. */
  void forgetUsualSpeed() {
    lowestLogNanos = meanLogNanos;
    earlierLowestLogNanos = meanLogNanos;
  }

  /** The connections that one running request holds, on average. Until measured, one. */
  double connectionsPerRequest() {
    return meanWorkingNanos > 0 ? meanHeldNanos / meanWorkingNanos : 1;
  }
}
