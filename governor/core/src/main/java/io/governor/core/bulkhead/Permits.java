package io.governor.core.bulkhead;

import io.governor.core.bulkhead.BulkheadRule.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one bulkhead's permits are shared among its lanes.
 *
 * <p>A running request has a weight. In front of a pool, that is the connections which its lane's
 * requests hold on average: one that spends a fifth of its time in the database weighs a fifth. So
 * the pool stays busy whatever else the application does, and few threads wait for it.
 */
final class Permits {
  /** The weight of one whole permit or connection. */
  static final int UNIT = 1024;

  /** A few more requests than connections, so that a returned one never waits for a taker. */
  private static final double POOL_OVERBOOKING = 1.15;

  /** A lane is slow beside another if its requests take this many times as long. */
  private static final int SLOWER = 4;

  private static final long IDLE_NANOS = 5_000_000_000L;

  /** Past this many lanes, the measurements of idle ones are dropped. */
  private static final int MOST_REMEMBERED = 4096;

  private final Map<String, Lane> lanes = new HashMap<>();

  /** The lanes in recent use or with a reserve: the only ones that a decision looks at. */
  private final List<Lane> active = new ArrayList<>();

  private BulkheadRule rule;
  private long load;
  private int running;

  /** The reserves that are not in use, in whole permits. */
  private int withheld;

  Permits(BulkheadRule rule) {
    this.rule = rule;
  }

  void configure(BulkheadRule rule, Collection<LaneRule> reserving, long now) {
    this.rule = rule;
    lanes.values().forEach(lane -> bind(lane, LaneRule.plain(lane.rule.name())));
    reserving.forEach(reserver -> laneFor(reserver, now));
  }

  BulkheadRule rule() {
    return rule;
  }

  int running() {
    return running;
  }

  /** The permits or connections that the running requests amount to. */
  double used() {
    return (double) load / UNIT;
  }

  List<Lane> active() {
    return active;
  }

  Lane laneFor(LaneRule laneRule, long now) {
    Lane lane = lanes.get(laneRule.name());
    if (lane == null) {
      lane = new Lane(LaneRule.plain(laneRule.name()), now);
      lanes.put(laneRule.name(), lane);
    }
    bind(lane, laneRule);
    lane.lastArrivalAt = now;
    if (!lane.active) {
      retireIdleLanes(now);
      lane.active = true;
      active.add(lane);
    }
    return lane;
  }

  boolean hasRoomFor(Lane lane, long now) {
    if (lane.running >= lane.rule.max() || running >= rule.mostRunning()) {
      return false;
    }
    if (lane.running < lane.rule.reserve()) {
      return true;
    }
    if (running + withheld >= rule.mostRunning() || free() <= 0) {
      return false;
    }
    if (lane.running >= lane.useful.limit() && adapts(lane, now)) {
      return false;
    }
    if (lane.running == 0 || !(lane.isOverloaded(now) || asksForFarTooMuch(lane, now))) {
      return true;
    }
    return leavesRoomForQuickerLanes(lane, now);
  }

  /** Whether the lane is held to its useful concurrency. */
  boolean adapts(Lane lane, long now) {
    return rule.kind() != Kind.EXACT
        && (lane.crowded || (rule.kind() == Kind.ADAPTIVE && lane.isOverloaded(now)));
  }

  /** How many requests the lane could run now, if it left no headroom for others. */
  double reachable(Lane lane, long now) {
    double byWeight = lane.running + Math.max(0, free()) / weightOf(lane);
    int most = Math.min(lane.rule.max(), lane.running + rule.mostRunning() - running);
    return Math.min(byWeight, adapts(lane, now) ? Math.min(most, lane.useful.limit()) : most);
  }

  /** Whether the lanes together ask for nearly all that the bulkhead has. */
  boolean isInDemand(long now) {
    double demand = 0;
    for (Lane lane : active) {
      double wanted = Math.min(lane.demand(now), lane.rule.max());
      if ((rule.kind() == Kind.ADAPTIVE || lane.crowded)
          && wanted >= Lane.NEARLY_FULL * lane.useful.limit()) {
        return true;
      }
      demand += wanted * weightOf(lane);
    }
    return demand >= Lane.NEARLY_FULL * rule.size() * UNIT;
  }

  /**
   * The waiter to admit now: an unused reserve first, then priority, then the lane holding least.
   */
  @Nullable Ticket next(Collection<Lane> queued, long now) {
    Ticket best = null;
    for (Lane lane : queued) {
      Ticket first = lane.first(now);
      if (first != null && (best == null || goesBefore(first, best)) && hasRoomFor(lane, now)) {
        best = first;
      }
    }
    return best;
  }

  void take(Ticket ticket, long now) {
    Lane lane = ticket.lane;
    ticket.weight = weightOf(lane);
    withheld -= lane.running < lane.rule.reserve() ? 1 : 0;
    lane.start(ticket, now);
    load += ticket.weight;
    running++;
  }

  void giveBack(Ticket ticket, long now) {
    Lane lane = ticket.lane;
    lane.end(ticket, now);
    withheld += lane.running < lane.rule.reserve() ? 1 : 0;
    load -= ticket.weight;
    running--;
  }

  private static boolean goesBefore(Ticket one, Ticket other) {
    boolean reserved = one.lane.running < one.lane.rule.reserve();
    if (reserved != (other.lane.running < other.lane.rule.reserve())) {
      return reserved;
    }
    if (one.rule.priority() != other.rule.priority()) {
      return one.rule.priority().order < other.rule.priority().order;
    }
    return one.lane.load != other.lane.load
        ? one.lane.load < other.lane.load
        : one.arrivedAt - other.arrivedAt < 0;
  }

  private boolean asksForFarTooMuch(Lane lane, long now) {
    return lane.waiting >= rule.size()
        && lane.demand(now) * weightOf(lane) > 1.5 * rule.size() * UNIT;
  }

  private double free() {
    // Half a connection less, so that a pool of one or two is not overbooked by a whole request.
    double size = rule.kind() == Kind.POOL ? rule.size() * POOL_OVERBOOKING - 0.5 : rule.size();
    return (size - withheld) * UNIT - load;
  }

  private int weightOf(Lane lane) {
    return rule.kind() == Kind.POOL
        ? Math.max(1, (int) (lane.workload.connectionsPerRequest() * UNIT))
        : UNIT;
  }

  /**
   * A permit that a slow request takes is gone for long, so fair turns alone would keep quick
   * requests waiting. An overloaded slow lane leaves them their demand and three standard
   * deviations of it, up to half of the bulkhead.
   */
  private boolean leavesRoomForQuickerLanes(Lane slow, long now) {
    double wanted = 0;
    long held = 0;
    for (Lane lane : active) {
      if (lane.workload.isMeasured()
          && lane.workload.meanNanos() * SLOWER < slow.serviceNanos(now)
          && lane.rule.priority().order <= slow.rule.priority().order
          && now - lane.lastArrivalAt < IDLE_NANOS
          && lane != slow) {
        double demand = Math.min(lane.demand(now), lane.rule.max());
        wanted += (demand + 3 * Math.sqrt(demand) + 1) * weightOf(lane);
        held += lane.load;
      }
    }
    long size = (long) rule.size() * UNIT;
    return wanted == 0
        || load - held + (withheld + 1L) * UNIT + Math.min(wanted, size / 2.0) <= size;
  }

  private void bind(Lane lane, LaneRule laneRule) {
    withheld += Math.max(0, laneRule.reserve() - lane.running);
    withheld -= Math.max(0, lane.rule.reserve() - lane.running);
    lane.rule = laneRule;
  }

  private void retireIdleLanes(long now) {
    for (Lane lane : active) {
      lane.active =
          lane.running + lane.waiting + lane.rule.reserve() > 0
              || now - lane.lastArrivalAt < IDLE_NANOS;
    }
    active.removeIf(lane -> !lane.active);
    if (lanes.size() > MOST_REMEMBERED) {
      lanes.values().removeIf(lane -> !lane.active && now - lane.lastArrivalAt >= IDLE_NANOS);
    }
  }
}
