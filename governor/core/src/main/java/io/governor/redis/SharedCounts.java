package io.governor.redis;

import static io.governor.redis.Call.micros;

import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Counts;
import io.governor.core.limit.Reservation;
import org.jspecify.annotations.Nullable;

/** The counts of one quota in Redis, or this node's share of them while it is out of reach. */
final class SharedCounts implements Counts {
  private final Member member;
  private final Share share;
  private final SharedLog log;
  private final String balanceKeys;
  private final String logKeys;
  private final String permitKeys;

  SharedCounts(Member member, String name, Counts local) {
    this.member = member;
    share = new Share(local, member.nodes());
    log = new SharedLog(member, share);
    balanceKeys = Keys.PREFIX + "balance:" + name + ":";
    logKeys = Keys.PREFIX + "log:" + name + ":";
    permitKeys = Keys.PREFIX + "permits:" + name + ":";
  }

  @Override
  public Reservation charge(String key, Allowance allowance, long cost, long maxWaitNanos) {
    boolean isLog = allowance.algorithm() == Algorithm.SLIDING_LOG;
    String stored = storedKey(key, allowance);
    long now = member.ticker().nanos();
    Reservation known = member.refusals().find(stored, allowance, cost, maxWaitNanos, now);
    if (known != null) {
      return known;
    }
    Reservation reservation =
        isLog
            ? log.charge(stored, allowance, cost, maxWaitNanos)
            : chargeBalance(stored, allowance, cost, maxWaitNanos);
    if (reservation == null) {
      member.decidedAlone().increment();
      return isLog
          ? log.chargeAlone(key, stored, allowance, cost, maxWaitNanos)
          : share.charge(key, allowance, cost, maxWaitNanos);
    }
    if (reservation.admitted()) {
      member.refusals().forget(stored);
    } else {
      member.refusals().remember(stored, allowance, cost, now, reservation);
    }
    return reservation;
  }

  @Override
  public void giveBack(String key, Allowance allowance, long amount) {
    String stored = storedKey(key, allowance);
    double period = micros(allowance.periodNanos());
    double perToken = allowance.nanosPerToken() / 1000;
    member
        .link()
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
    member.refusals().forget(stored);
    share.giveBack(key, allowance, amount);
  }

  @Override
  public Reservation hold(Allowance allowance, long slots) {
    return log.hold(logKeys, allowance, slots);
  }

  @Override
  public Reservation enter(String key, int permits) {
    String stored = permitKeys + Keys.digest(key);
    double lease = member.leases().newId();
    Answer answer = member.link().ask(new Call("enter", stored, lease, permits));
    if (answer == null) {
      member.decidedAlone().increment();
      return share.enter(key, permits);
    }
    if (answer.admitted()) {
      member.leases().keep(lease, () -> new Call("renew_permit", stored, lease));
    }
    return answer.reservation(
        0,
        used -> {
          member.leases().drop(lease);
          member.link().tell(new Call("leave", stored, lease));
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
    Answer answer = member.link().ask(call);
    if (answer == null) {
      return null;
    }
    return answer.reservation(
        maxWaitNanos,
        used -> {
          double amount = (double) (cost - used);
          member
              .link()
              .tell(
                  isWindow
                      ? new Call("refund_window", stored, amount, span, answer.mark())
                      : new Call("refund_bucket", stored, amount, capacity, span));
          member.refusals().forget(stored);
        });
  }
}
