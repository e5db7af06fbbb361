package io.governor.redis;

import static io.governor.redis.Call.micros;

import io.governor.core.limit.Algorithm;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Counts;
import io.governor.core.limit.Verdict;
import org.jspecify.annotations.Nullable;

/** The counts of one quota in Redis, or this node's share of them while it is out of reach. */
final class SharedCounts implements Counts {
  private final Node node;
  private final Share share;
  private final SharedLog log;
  private final String balanceKeys;
  private final String logKeys;
  private final String permitKeys;

  SharedCounts(Node node, String name, Counts local) {
    this.node = node;
    share = new Share(local, node.nodes());
    log = new SharedLog(node, share);
    balanceKeys = Keys.PREFIX + "balance:" + name + ":";
    logKeys = Keys.PREFIX + "log:" + name + ":";
    permitKeys = Keys.PREFIX + "permits:" + name + ":";
  }

  @Override
  public Verdict charge(String key, Allowance allowance, long cost, long maxWaitNanos) {
    boolean isLog = allowance.algorithm() == Algorithm.SLIDING_LOG;
    String stored = (isLog ? logKeys : balanceKeys) + Keys.digest(key);
    long now = node.ticker().nanos();
    Verdict known = node.refusals().find(stored, allowance, cost, maxWaitNanos, now);
    if (known != null) {
      return known;
    }
    Verdict verdict =
        isLog
            ? log.charge(stored, allowance, cost, maxWaitNanos)
            : chargeBalance(stored, allowance, cost, maxWaitNanos);
    if (verdict == null) {
      node.decidedAlone().increment();
      return isLog
          ? log.chargeAlone(key, stored, allowance, cost, maxWaitNanos)
          : share.charge(key, allowance, cost, maxWaitNanos);
    }
    if (verdict.admitted()) {
      node.refusals().forget(stored);
    } else {
      node.refusals().remember(stored, allowance, cost, now, verdict);
    }
    return verdict;
  }

  @Override
  public Verdict hold(Allowance allowance, long slots) {
    return log.hold(logKeys, allowance, slots);
  }

  @Override
  public Verdict enter(String key, int permits) {
    String stored = permitKeys + Keys.digest(key);
    double lease = node.leases().newId();
    Answer answer = node.link().ask(new Call("enter", stored, lease, permits));
    if (answer == null) {
      node.decidedAlone().increment();
      return share.enter(key, permits);
    }
    if (answer.admitted()) {
      node.leases().keep(lease, () -> new Call("renew_permit", stored, lease));
    }
    return answer.verdict(
        0,
        used -> {
          node.leases().drop(lease);
          node.link().tell(new Call("leave", stored, lease));
        });
  }

  private @Nullable Verdict chargeBalance(
      String stored, Allowance allowance, long cost, long maxWaitNanos) {
    boolean isWindow = allowance.algorithm() == Algorithm.FIXED_WINDOW;
    boolean isLeaky = allowance.algorithm() == Algorithm.LEAKY_BUCKET;
    String function = isWindow ? "fixed_window" : isLeaky ? "leaky_bucket" : "token_bucket";
    double capacity = (double) allowance.capacity();
    double span = isWindow ? micros(allowance.periodNanos()) : allowance.nanosPerToken() / 1000;
    var call =
        new Call(function, stored, !isLeaky, (double) cost, micros(maxWaitNanos), capacity, span);
    Answer answer = node.link().ask(call);
    if (answer == null) {
      return null;
    }
    return answer.verdict(
        maxWaitNanos,
        used -> {
          double amount = (double) (cost - used);
          node.link()
              .tell(
                  isWindow
                      ? new Call("refund_window", stored, amount, span, answer.mark())
                      : new Call("refund_bucket", stored, amount, capacity, span));
          node.refusals().forget(stored);
        });
  }
}
