package io.governor.redis;

import static io.governor.redis.Call.micros;

import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Counts;
import io.governor.core.limit.Reservation;
import org.jspecify.annotations.Nullable;

/** The counts of one quota in Redis, or this node's share of them while it is out of reach. */
final class SharedCounts implements Counts {
  private final ClusterNode node;
  private final FallbackCounts share;
  private final SharedLog log;
  private final String balanceKeys;
  private final String logKeys;
  private final String permitKeys;

  SharedCounts(ClusterNode node, String name, Counts local) {
    this.node = node;
    share = new FallbackCounts(local, node.nodes());
    log = new SharedLog(node, share);
    balanceKeys = Keys.PREFIX + "balance:" + name + ":";
    logKeys = Keys.PREFIX + "log:" + name + ":";
    permitKeys = Keys.PREFIX + "permits:" + name + ":";
  }

  @Override
  public Reservation charge(String key, Allowance allowance, long cost, long maxWaitNanos) {
    boolean isLog = allowance.algorithm() == Algorithm.SLIDING_LOG;
    String stored = storedKey(key, allowance);
    long now = node.ticker().nanos();
    Reservation known = node.refusals().find(stored, allowance, cost, maxWaitNanos, now);
    if (known != null) {
      return known;
    }
    Reservation reservation =
        isLog
            ? log.charge(stored, allowance, cost, maxWaitNanos)
            : chargeBalance(stored, allowance, cost, maxWaitNanos);
    if (reservation == null) {
      node.decidedAlone().increment();
      return isLog
          ? log.chargeAlone(key, stored, allowance, cost, maxWaitNanos)
          : share.charge(key, allowance, cost, maxWaitNanos);
    }
    if (reservation.admitted()) {
      node.refusals().forget(stored);
    } else {
      node.refusals().remember(stored, allowance, cost, now, reservation);
    }
    return reservation;
  }

  @Override
  public void giveBack(String key, Allowance allowance, long amount) {
    String stored = storedKey(key, allowance);
    double period = micros(allowance.periodNanos());
    double perToken = allowance.nanosPerToken() / 1000;
    node.redis()
        .ask(
            switch (allowance.algorithm()) {
              case SLIDING_LOG -> new Call("give_back_log", stored, (double) amount, period);
              case FIXED_WINDOW -> new Call("give_back_window", stored, (double) amount, period);
              case TOKEN_BUCKET, LEAKY_BUCKET ->
                  new Call(
                      "refund_bucket",
                      stored,
                      (double) amount,
                      (double) allowance.capacity(),
                      perToken);
            });
    node.refusals().forget(stored);
    share.giveBack(key, allowance, amount);
  }

  @Override
  public Reservation hold(Allowance allowance, long slots) {
    return log.hold(logKeys, allowance, slots);
  }

  @Override
  public Reservation enter(String key, int permits) {
    String stored = permitKeys + Keys.digest(key);
    double lease = node.leases().newId();
    Answer answer = node.redis().ask(new Call("enter", stored, lease, permits));
    if (answer == null) {
      node.decidedAlone().increment();
      return share.enter(key, permits);
    }
    if (answer.admitted()) {
      node.leases().keep(lease, () -> new Call("renew_permit", stored, lease));
    }
    return answer.reservation(
        0,
        used -> {
          node.leases().drop(lease);
          node.redis().tell(new Call("leave", stored, lease));
        });
  }

  private String storedKey(String key, Allowance allowance) {
    return (allowance.algorithm() == Algorithm.SLIDING_LOG ? logKeys : balanceKeys)
        + Keys.digest(key);
  }

  private @Nullable Reservation chargeBalance(
      String stored, Allowance allowance, long cost, long maxWaitNanos) {
    boolean isWindow = allowance.algorithm() == Algorithm.FIXED_WINDOW;
    boolean isLeaky = allowance.algorithm() == Algorithm.LEAKY_BUCKET;
    String function = isWindow ? "fixed_window" : isLeaky ? "leaky_bucket" : "token_bucket";
    double capacity = (double) allowance.capacity();
    double span = isWindow ? micros(allowance.periodNanos()) : allowance.nanosPerToken() / 1000;
    var call =
        new Call(function, stored, !isLeaky, (double) cost, micros(maxWaitNanos), capacity, span);
    Answer answer = node.redis().ask(call);
    if (answer == null) {
      return null;
    }
    return answer.reservation(
        maxWaitNanos,
        used -> {
          double amount = (double) (cost - used);
          node.redis()
              .tell(
                  isWindow
                      ? new Call("refund_window", stored, amount, span, answer.mark())
                      : new Call("refund_bucket", stored, amount, capacity, span));
          node.refusals().forget(stored);
        });
  }
}
