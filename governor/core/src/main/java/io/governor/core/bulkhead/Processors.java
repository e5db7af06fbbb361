package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.time.Vitals;

/**
 * The processors. Requests that compute at the same time slow each other down, and starve the quick
 * ones and the thread that reads the sockets. So a request is charged for the computing that its
 * flow's requests need, and the capacity is the least that keeps the processors busy: it shrinks
 * while they are full, and grows while they are not.
 */
final class Processors extends Resource {
  /** A request that computes for this long counts in full, and a lighter one for its part. */
  private static final double FULL_NANOS = 10e6;

  /** One that usually takes over so many times as long as it computes counts for less again. */
  private static final int MOSTLY_WAITING = 8;

  /** What a request is taken to compute until its flow has been measured. */
  private static final double UNKNOWN_NANOS = FULL_NANOS / 10;

  /** The kernel reports processor time in steps of 10 ms, so a shorter window would be noise. */
  private static final long WINDOW_NANOS = MILLISECONDS.toNanos(100);

  private static final double SATURATED = 0.95;
  private static final double SHRINK = 0.8;

  private final Vitals vitals;

  /** One request more than there are processors, so that none idles between one and the next. */
  private final int least;

  private long windowStart;
  private long usedAtWindowStart;
  private volatile boolean isLoaded;

  /** How many processors the requests themselves keep busy. */
  private volatile double usedByRequests;

  /** The factor by which the last measurement asks to change the capacity, or zero once it has. */
  private volatile double change;

  Processors(Vitals vitals, long now) {
    super(ResourceKind.PROCESSORS, "processors");
    this.vitals = vitals;
    least = vitals.processors() + 1;
    capacity = least;
    windowStart = now;
  }

  @Override
  double weightOf(Use use, long now) {
    double nanos = nanosOf(use.flow);
    double computing =
        Math.min(1, MOSTLY_WAITING * nanos / Math.max(1, use.flow.contention.usualNanos()));
    return use.flow.isExact() ? 0 : computing * Math.min(1, nanos / FULL_NANOS);
  }

  /**
   * Asks the kernel, if the answer could matter. The timer's thread calls this without the lock,
   * since that takes a while. If other processes use most of the machine, or the compiler and the
   * collector most of this one, then running fewer requests cures nothing.
   */
  void measure(long now) {
    if (isLoaded && now - windowStart >= WINDOW_NANOS) {
      long used = vitals.processNanos();
      double own = (double) (used - usedAtWindowStart) / (double) (now - windowStart);
      double busy =
          2 * own >= vitals.processors() && 2 * usedByRequests >= own ? vitals.machineLoad() : 0;
      change = busy >= SATURATED ? SHRINK : Math.min(2, 1 / SHRINK / Math.max(busy, 0));
      windowStart = now;
      usedAtWindowStart = used;
    }
  }

  @Override
  void adjustCapacity(long now) {
    usedByRequests = uses.stream().mapToDouble(Processors::processorsWantedBy).sum();
    isLoaded = 2 * load > least;
    if (change > 0) {
      capacity = Math.max(least, change * (change < 1 ? Math.min(capacity, load) : load));
      change = 0;
    } else if (!isLoaded) {
      capacity = least;
    }
  }

  /** Long computations start too seldom to go by their rate alone. */
  private static double processorsWantedBy(Use use) {
    double nanos = nanosOf(use.flow);
    return Math.max(
        use.flow.rates.startedPerSecond() * nanos / 1e9, nanos >= FULL_NANOS ? use.load : 0);
  }

  private static double nanosOf(Flow flow) {
    return flow.processorNanos.isMeasured() ? flow.processorNanos.value() : UNKNOWN_NANOS;
  }
}
