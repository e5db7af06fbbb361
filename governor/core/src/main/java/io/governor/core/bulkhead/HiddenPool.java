package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.List;

/**
 * A pool of the application's own, which shows only by the threads that wait for it.
 *
 * <p>While some wait, the pool is full. Its capacity is then the number of requests that are at
 * work and do not wait, in the flows that are known to use it. A few more than that may run, so the
 * pool stays full, and the rest wait in the fair queue.
 */
final class HiddenPool extends Resource {
  static final String NAME = "hidden pool";

  /** In an overload, so many times the capacity may run. If none of them waits, it was too low. */
  private static final double OVERBOOKING = 1.25;

  /** When no thread has waited for this long, the capacity is in doubt, and doubles as often. */
  private static final long DOUBT_NANOS = SECONDS.toNanos(1);

  /** A pool that has kept nobody waiting for this long is forgotten. */
  private static final long FORGET_NANOS = SECONDS.toNanos(10);

  /** Unlike {@link #uses}, these include the flows that have become idle. */
  private final List<Use> members = new ArrayList<>();

  private int waiting;
  private int resuming;
  private long waitedAt;
  private long adjustedAt;

  HiddenPool(long now) {
    super(ResourceKind.CONTENTION, NAME);
    waitedAt = now;
    adjustedAt = now;
  }

  /** One of the flow's requests waits for the pool at this tick. */
  void noteWaiting(Flow flow) {
    waiting++;
    if (flow.findUseOf(this) == null) {
      members.add(flow.add(new Use(flow, this, flow.working)));
      capacity += flow.working.count() - 1;
    }
  }

  /**
   * One of the flow's requests has been let in, but has no thread yet. If it were taken to be
   * served, a shortage of threads would let in ever more, until all of them wait for the pool.
   */
  void noteResuming(Flow flow) {
    resuming += flow.findUseOf(this) == null ? 0 : 1;
  }

  /** Takes the pool out of its flows if it is of no more use, and tells whether it was. */
  boolean forgetIfIdle(long now) {
    boolean idle =
        now - waitedAt > FORGET_NANOS && Double.isInfinite(capacity) && overload.isCalm();
    if (idle) {
      members.forEach(use -> use.flow.uses.remove(use));
    }
    return idle;
  }

  @Override
  double weightOf(Use use, long now) {
    return use.flow.isExact() ? 0 : 1;
  }

  /** A slow request may spend its time elsewhere, so it has the benefit of the doubt in calm. */
  @Override
  boolean keepsHeadroom() {
    return !overload.isCalm();
  }

  /** The capacity is rough if requests do much else, so in calm twice as many may run. */
  @Override
  double mostLoad(Use use, long now) {
    return (overload.isCalm() ? 2 : OVERBOOKING) * capacity + 1;
  }

  @Override
  void adjustCapacity(long now) {
    double elapsed = (double) (now - adjustedAt);
    double served = load - waiting - resuming;
    // Without a request that is served, the pool may be broken, which says nothing of its size.
    if (served >= 1 && (waiting > 0 || served > capacity)) {
      // Requests take time to reach the pool, so the capacity follows over twice their time.
      double weight = Math.min(1, elapsed / (2 * meanNanos() + 2 * Bulkheads.TICK_NANOS));
      boolean known = Double.isFinite(capacity) && (waiting == 0 || now - waitedAt < DOUBT_NANOS);
      capacity = known ? capacity + (served - capacity) * weight : served;
    }
    waitedAt = waiting > 0 ? now : waitedAt;
    if (now - waitedAt > DOUBT_NANOS) {
      boolean binds = uses.stream().anyMatch(Use::hasWaiters) || !overload.isCalm();
      capacity = binds ? capacity * Math.pow(2, elapsed / DOUBT_NANOS) : Double.POSITIVE_INFINITY;
    }
    waiting = 0;
    resuming = 0;
    adjustedAt = now;
  }

  /** How long a request is at work, by Little's law. */
  private double meanNanos() {
    double working = uses.stream().mapToDouble(Use::average).sum();
    double started = uses.stream().mapToDouble(use -> use.flow.rates.startedPerSecond()).sum();
    return started > 0 ? 1e9 * working / started : 0;
  }
}
