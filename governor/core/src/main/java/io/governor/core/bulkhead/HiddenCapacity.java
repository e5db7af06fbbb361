package io.governor.core.bulkhead;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The capacity of a short resource that Governor cannot see, such as a pool of the application's
 * own. The time that requests take is then no measure of their cost, as it includes their queueing.
 *
 * <p>So a request is charged the time that its like take at ease. The capacity is how much of such
 * time is served while requests queue. While they do not, it creeps up, to find out if there is
 * more.
 */
final class HiddenCapacity {
  /** Requests are queueing if they take this many times as long as at ease. */
  private static final double SLOWED_DOWN = 1.5;

  /** The capacity, and a flow's time at ease, grow by this part in a second unless shown wrong. */
  private static final double CREEP = 0.03;

  /** The capacity grows this fast while requests are at ease, and at most this far ahead. */
  private static final double CLIMB = 0.3;

  private static final double MEMORY_SECONDS = 0.5;

  /** The flows that have been held or slowed down in the present shortage. */
  private final Set<Flow> users = new HashSet<>();

  private double capacity;

  static boolean standsFor(Resource resource) {
    return resource.kind == ResourceKind.CONTENTION || resource.kind == ResourceKind.THREADS;
  }

  /** Learns how long the flow's requests take at ease, in calm too. */
  static void watch(Flow flow, double elapsedSeconds) {
    double started = flow.rates.startedPerSecond();
    if (started > 0 && flow.working.nanos.isSettled()) {
      double seconds = flow.working.average() / started;
      double before = flow.secondsAtEase * (1 + CREEP * elapsedSeconds);
      flow.secondsAtEase = before > 0 ? Math.min(before, seconds) : seconds;
    }
  }

  /** Call this in each tick of a shortage of something hidden. */
  void tick(List<Flow> flows, double elapsedSeconds, long now) {
    double running = 0;
    double average = 0;
    double served = 0;
    boolean held = false;
    for (Flow flow : flows) {
      double atEase = flow.secondsAtEase * flow.rates.startedPerSecond();
      boolean waits =
          flow.heldBy != null
              && standsFor(flow.heldBy.resource)
              && (FairQueue.isShed(flow) || flow.longestWaitNanos(now) > Bulkheads.TICK_NANOS);
      if (waits || flow.working.average() > SLOWED_DOWN * atEase || users.contains(flow)) {
        users.add(flow);
        running += flow.working.count();
        average += flow.working.average();
        served += atEase;
        held |= waits && flow.longestWaitNanos(now) > Crowding.BACKLOG_NANOS / 2;
      }
    }
    if (capacity == 0) {
      capacity = served;
    } else if (held || running > SLOWED_DOWN * capacity) {
      capacity += (served - capacity) * Math.min(1, elapsedSeconds / MEMORY_SECONDS);
    } else if (SLOWED_DOWN * served > capacity) {
      // Requests that are not slowed down at all show that the capacity was taken in a bad moment.
      boolean easy = average < (1 + CLIMB / 2) * served && (1 + CLIMB) * served > capacity;
      capacity *= 1 + (easy ? CLIMB : CREEP) * elapsedSeconds;
    }
  }

  /** What one request of the flow takes of it, in seconds of the whole. */
  double costOf(Flow flow) {
    return capacity > 0 && users.contains(flow) ? flow.secondsAtEase / capacity : 0;
  }

  void forget() {
    users.clear();
    capacity = 0;
  }
}
