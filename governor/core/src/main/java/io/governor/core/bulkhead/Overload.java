package io.governor.core.bulkhead;

import io.governor.core.bulkhead.BulkheadRule.Kind;

/** Judges when a bulkhead's lanes are overloaded, and when that amounts to pressure. */
final class Overload {
  /** Pressure outlasts its last sign by this long, so that it does not flap. */
  private static final long PRESSURE_NANOS = 2_000_000_000L;

  private final Permits permits;
  private final Crowding crowding;
  private volatile long pressureUntil;
  private long promptAt;
  private long lastArrivalAt;

  Overload(Permits permits, Crowding crowding, long now) {
    this.permits = permits;
    this.crowding = crowding;
    pressureUntil = now;
    promptAt = now;
    lastArrivalAt = now;
  }

  /** May be called without the bulkhead's lock. */
  boolean isUnderPressure(long now) {
    return pressureUntil - now > 0;
  }

  /**
   * A line was full, stood, or let a waiter's time run out. That starts an overload, but only
   * demand keeps one going: the short queue also refuses a little of a load that a deep one would
   * serve.
   */
  void signal(Lane lane, int rank, long now) {
    boolean inDemand = lane.demand(now) >= Lane.NEARLY_FULL * permits.reachable(lane, now);
    if (inDemand || !lane.isOverloaded(rank, now)) {
      begin(lane, rank, lane.running, now);
    }
    // A lane at its own max is the conf's wish, and no reason to degrade the rest of the site.
    if (inDemand && lane.running < lane.rule.max()) {
      pressureUntil = now + PRESSURE_NANOS;
    }
  }

  /**
   * Watches how long requests take to reach the bulkhead. When the processor is what they wait for,
   * they queue for a thread's turn on it, and the bulkhead itself may never fill.
   *
   * @return whether that hidden queue stands, and this request has spent too long in it
   */
  boolean lags(Lane lane, long lagNanos, long now) {
    if (lagNanos < Lane.BURST_NANOS / 4 || now - lastArrivalAt > Lane.BURST_NANOS) {
      promptAt = now;
    }
    lastArrivalAt = now;
    if (now - promptAt < Lane.BURST_NANOS) {
      return false;
    }
    begin(lane, 0, Math.max(lane.running, crowding.enoughToSaturate()), now);
    pressureUntil = now + PRESSURE_NANOS;
    return lagNanos > Lane.BURST_NANOS;
  }

  /** A request was shed. Pressure lasts while the load would overwhelm the bulkhead with it. */
  void shed(long now) {
    if (isUnderPressure(now) && permits.isInDemand(now)) {
      pressureUntil = now + PRESSURE_NANOS;
    }
  }

  private void begin(Lane lane, int rank, int concurrency, long now) {
    if (permits.rule().kind() == Kind.ADAPTIVE && !lane.isOverloaded(now)) {
      lane.useful.begin(concurrency, lane.workload.unhurriedConcurrency(), now);
    }
    lane.overloadFrom(rank, now);
  }
}
