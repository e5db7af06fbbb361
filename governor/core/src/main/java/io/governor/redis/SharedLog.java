package io.governor.redis;

import static io.governor.redis.Call.micros;

import io.governor.core.limit.Allowance;
import io.governor.core.limit.Reservation;
import io.governor.redis.LastCounts.Count;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The sliding logs of one quota in Redis. Without Redis, a short window still admits no more than
 * its limit, by the protocol of {@link Liveness}. A long one cannot wait a window out, and goes on
 * from its last count.
 */
final class SharedLog {
  private static final long LONGEST_SHORT_WINDOW_NANOS = 10_000_000_000L;

  private final ClusterNode node;
  private final FallbackCounts share;

  /** Batches that Redis admitted, whose handlers have not returned. */
  private int batchesRunning;

  /** When the latest of them returned, or the latest request that Redis delayed goes. */
  private long lastUse;

  SharedLog(ClusterNode node, FallbackCounts share) {
    this.node = node;
    this.share = share;
    lastUse = node.ticker().nanos();
  }

  /** Null if Redis is out of reach. */
  @Nullable Reservation charge(String stored, Allowance allowance, long cost, long maxWaitNanos) {
    Answer answer = ask(stored, allowance, cost, maxWaitNanos, 0);
    if (answer == null) {
      return null;
    }
    if (answer.admitted() && answer.waitNanos() > 0) {
      usedAfter(answer.waitNanos());
    }
    double period = micros(allowance.periodNanos());
    return answer.reservation(
        maxWaitNanos,
        used -> {
          node.redis()
              .tell(new Call("refund_log", stored, (double) (cost - used), period, answer.mark()));
          node.refusals().forget(stored);
        });
  }

  Reservation chargeAlone(
      String key, String stored, Allowance allowance, long cost, long maxWaitNanos) {
    return alone(
        key,
        stored,
        allowance,
        cost,
        maxWaitNanos,
        () -> share.charge(key, allowance, cost, maxWaitNanos));
  }

  Reservation hold(String stored, Allowance allowance, long slots) {
    double lease = node.leases().newId();
    Answer answer = ask(stored, allowance, slots, 0, lease);
    if (answer == null) {
      node.decidedAlone().increment();
      return holdAlone(stored, allowance, slots);
    }
    double period = micros(allowance.periodNanos());
    if (answer.admitted()) {
      countBatches(1);
      node.leases()
          .keep(lease, () -> new Call("renew_hold", stored, lease, (double) slots, period));
    }
    return answer.reservation(
        0,
        used -> {
          node.leases().drop(lease);
          double capacity = (double) allowance.capacity();
          var call = new Call("start_window", stored, lease, (double) used, capacity, period);
          if (!node.redis().tell(call)) {
            node.liveness().usedAlone(0);
          }
          node.refusals().forget(stored);
          countBatches(-1);
        });
  }

  private @Nullable Answer ask(
      String stored, Allowance allowance, long cost, long maxWaitNanos, double lease) {
    boolean isShort = isShort(allowance);
    long now = node.ticker().nanos();
    Count seen =
        isShort ? Count.NONE : node.lastCounts().find(stored, allowance.periodNanos(), now);
    if (seen.untold() > 0) {
      tellAdmittedAlone(stored, allowance, now - seen.time());
    }
    var call =
        new Call(
            "sliding_log",
            stored,
            /* addsUp= */ lease == 0,
            (double) cost,
            micros(maxWaitNanos),
            (double) allowance.capacity(),
            micros(allowance.periodNanos()),
            lease,
            isShort ? node.nodes() : 0,
            (double) Math.min(seen.used(), allowance.capacity()),
            micros(now - seen.time()),
            seen.epoch());
    Answer answer = node.redis().ask(call);
    if (answer != null && !isShort) {
      node.lastCounts().saw(stored, allowance.capacity() - answer.remaining(), answer.epoch(), now);
    }
    return answer;
  }

  /** However long the outage was, one window of it holds no more than this node's part. */
  private void tellAdmittedAlone(String stored, Allowance allowance, long ageNanos) {
    double capacity = (double) allowance.capacity();
    double part = Math.max(1, Math.floor(capacity / node.nodes()));
    double period = micros(allowance.periodNanos());
    LongFunction<Call> addition =
        untold ->
            new Call(
                "add_to_log",
                stored,
                Math.min((double) untold, part),
                micros(ageNanos),
                capacity,
                period);
    node.lastCounts().tellUntold(stored, untold -> node.redis().tell(addition.apply(untold)));
  }

  private Reservation holdAlone(String stored, Allowance allowance, long slots) {
    Reservation held = alone("", stored, allowance, slots, 0, () -> share.hold(allowance, slots));
    if (!held.admitted()) {
      // Redis may be back with the next heartbeat.
      return Reservation.refuse(Math.min(held.waitNanos(), Cluster.BEAT_NANOS), held.remaining());
    }
    if (!isShort(allowance)) {
      return held;
    }
    node.liveness().batchStartedAlone();
    return Reservation.admit(
        0,
        held.remaining(),
        held.resetNanos(),
        used -> {
          held.settle(used);
          node.liveness().batchEndedAlone();
        });
  }

  private Reservation alone(
      String key,
      String stored,
      Allowance allowance,
      long cost,
      long maxWaitNanos,
      Supplier<Reservation> claim) {
    long now = node.ticker().nanos();
    long window = allowance.periodNanos();
    if (!isShort(allowance)) {
      node.lastCounts()
          .handOver(
              stored,
              window,
              now,
              used -> share.startFrom(key, allowance, Math.max(0, allowance.capacity() - used)));
      Reservation reservation = claim.get();
      if (reservation.admitted()) {
        node.lastCounts().admittedAlone(stored, cost, now);
      }
      return reservation;
    }
    long pauseNanos = Math.max(node.liveness().pauseNanos(window), ownPauseNanos(window, now));
    // With fewer slots than nodes, any share at all could exceed the limit.
    if (pauseNanos > 0 || allowance.capacity() < node.nodes()) {
      return Reservation.refuse((pauseNanos > 0 ? pauseNanos : window) + maxWaitNanos, 0);
    }
    Reservation reservation = claim.get();
    if (reservation.admitted()) {
      node.liveness().usedAlone(reservation.waitNanos());
    }
    return reservation;
  }

  private synchronized void countBatches(int change) {
    batchesRunning += change;
    usedAfter(0);
  }

  private synchronized void usedAfter(long delayNanos) {
    lastUse += Math.max(0, node.ticker().nanos() + delayNanos - lastUse);
  }

  /** The local log knows nothing of what Redis admitted, so its window must pass first. */
  private synchronized long ownPauseNanos(long window, long now) {
    return batchesRunning > 0 ? window : lastUse - now + window;
  }

  private static boolean isShort(Allowance allowance) {
    return allowance.periodNanos() <= LONGEST_SHORT_WINDOW_NANOS;
  }
}
