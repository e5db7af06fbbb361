package io.governor.core.bulkhead;

import io.governor.core.learn.Mean;

/** How often a flow's requests come, and how often they start. */
final class Rates {
  /** Averages follow this much time, or longer if requests are slow or rare. */
  private static final double MEMORY_NANOS = 5e8;

  /** They follow at least so many requests, since fewer would be mostly chance. */
  private static final int MEMORY_REQUESTS = 8;

  /** A flow that has asked for nothing this long no longer counts, so no average follows more. */
  private static final double IDLE_NANOS = 10e9;

  private final Mean gapNanos = new Mean();
  private double askedPerSecond;
  private double startedPerSecond;
  private double memoryNanos = MEMORY_NANOS;
  private double activeNanos;
  private long askedAt;

  /** A request comes. After an idle time, averages begin anew. */
  void noteAsked(boolean wasIdle, long now) {
    if (wasIdle) {
      activeNanos = 0;
    } else {
      gapNanos.add((double) (now - askedAt));
    }
    askedAt = now;
  }

  /** Folds a tick into the averages, and returns the weight that it has in them. */
  double tick(int asked, int started, double serviceNanos, double elapsedNanos) {
    activeNanos = Math.min(IDLE_NANOS, activeNanos + elapsedNanos);
    double wanted = Math.max(2 * serviceNanos, MEMORY_REQUESTS * gapNanos.value());
    memoryNanos = Math.max(MEMORY_NANOS, Math.min(activeNanos, wanted));
    double weight = Math.min(1, elapsedNanos / memoryNanos);
    askedPerSecond += (1e9 * asked / elapsedNanos - askedPerSecond) * weight;
    startedPerSecond += (1e9 * started / elapsedNanos - startedPerSecond) * weight;
    return weight;
  }

  double askedPerSecond() {
    return askedPerSecond;
  }

  double keptOutPerSecond() {
    return Math.max(0, askedPerSecond - startedPerSecond);
  }

  double startedPerSecond() {
    return startedPerSecond;
  }

  /** The part of the asking that chance cannot explain, which is small if it has been seldom. */
  double certainty() {
    double asked = askedPerSecond * memoryNanos / 1e9;
    return asked / (asked + Math.sqrt(asked) + 2);
  }

  boolean isFallingBehind() {
    return askedPerSecond * certainty() > startedPerSecond;
  }

  boolean hasAskedLately(long now) {
    return (double) (now - askedAt) < 2 * memoryNanos;
  }

  boolean isIdle(long now) {
    return (double) (now - askedAt) > IDLE_NANOS;
  }
}
