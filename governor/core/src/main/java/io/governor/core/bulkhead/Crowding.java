package io.governor.core.bulkhead;

import io.governor.core.bulkhead.BulkheadRule.Kind;
import io.governor.core.time.Processors;

/**
 * Notices a lane whose requests slow each other down for want of a processor.
 *
 * <p>Its queue would tell too late: two hundred busy threads starve the one that reads the sockets,
 * so the excess waits unseen in the kernel. Such a lane is cut at once to what its throughput needs
 * at its usual speed (Little's law). That refuses nobody, and only moves the waiting into the
 * queue, which judges it as always. While the processors have room, the cut is undone again.
 */
final class Crowding {
  /** The kernel reports processor time in steps of 10 ms, so a shorter window would be noise. */
  private static final long WINDOW_NANOS = 100_000_000;

  private static final double SATURATED = 0.85;

  private static final double HALF_IDLE = 0.5;
  private static final int REQUESTS_PER_PROCESSOR = 6;

  private final Permits permits;
  private final Processors processors;
  private long windowStart;
  private long usedAtWindowStart;
  private double busy;

  Crowding(Permits permits, Processors processors, long now) {
    this.permits = permits;
    this.processors = processors;
    windowStart = now;
    usedAtWindowStart = processors.used().nanos();
  }

  /**
   * Enough requests to keep the processors busy, and to have most of their time among other
   * threads.
   */
  int enoughToSaturate() {
    return REQUESTS_PER_PROCESSOR * processors.count();
  }

  /** A request of the lane arrives. Returns whether a cut was eased, which may let waiters in. */
  boolean watch(Lane lane, long now) {
    if (isSlowedDown(lane) && isSaturated(now)) {
      int limit =
          (int)
              Math.max(
                  enoughToSaturate(),
                  Math.min(lane.running, 2 * lane.workload.unhurriedConcurrency()));
      if (!lane.crowded || limit < lane.useful.limit() / 2) {
        lane.crowded = true;
        lane.useful.restartAt(limit, now);
      }
      return false;
    }
    if (wasCutInVain(lane, now)) {
      lane.crowded = false;
      lane.workload.forgetUsualSpeed();
      lane.useful.restartAt(permits.rule().mostRunning(), now);
      return true;
    }
    if (lane.crowded
        && !lane.isOverloaded(now)
        && now - lane.useful.changedAt() >= WINDOW_NANOS
        && !isSaturated(now)) {
      int doubled = Math.min(2 * lane.useful.limit(), permits.rule().mostRunning());
      lane.crowded = doubled < permits.rule().mostRunning();
      lane.useful.restartAt(doubled, now);
      return true;
    }
    return false;
  }

  int leastWorthTrying(Lane lane) {
    return lane.crowded ? enoughToSaturate() : 1;
  }

  /** More requests cannot raise a crowded lane's throughput while the processors are full. */
  int mostWorthTrying(Lane lane, long now) {
    return lane.crowded && isSaturated(now) ? lane.useful.limit() : permits.rule().mostRunning();
  }

  /** A written size is exact, and requests that mostly hold a connection are few enough already. */
  private boolean isSlowedDown(Lane lane) {
    Kind kind = permits.rule().kind();
    return lane.running > enoughToSaturate()
        && (kind == Kind.ADAPTIVE
            || (kind == Kind.POOL && lane.workload.connectionsPerRequest() < 0.5))
        && lane.workload.isSlowedDown();
  }

  /** The processors idle, yet the lane is no quicker: it is slow for another reason. */
  private boolean wasCutInVain(Lane lane, long now) {
    return lane.crowded
        && lane.workload.isSlowedDown()
        && now - lane.useful.changedAt() >= WINDOW_NANOS
        && busyShare(now) < HALF_IDLE;
  }

  private boolean isSaturated(long now) {
    return busyShare(now) >= SATURATED;
  }

  /** Asks the kernel only while there is a suspicion, and at most once a window. */
  private double busyShare(long now) {
    long elapsed = now - windowStart;
    if (elapsed >= WINDOW_NANOS) {
      long used = processors.used().nanos();
      busy = (double) (used - usedAtWindowStart) / (double) (elapsed * processors.count());
      windowStart = now;
      usedAtWindowStart = used;
    }
    return busy;
  }
}
