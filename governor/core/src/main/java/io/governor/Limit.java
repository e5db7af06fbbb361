package io.governor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.admission.Demand;
import io.governor.core.admission.DryRun;
import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Observer;
import io.governor.core.admission.Payments;
import io.governor.core.conf.Mode;
import io.governor.core.http.Outcome;
import io.governor.core.http.Refusal;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Quota;
import io.governor.core.time.Ticker;
import io.governor.runtime.Node;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A limit of the conf. Code and requests that give the same key draw on the same bucket; a limit
 * with no {@code key} has one bucket, whatever key is given. Thread-safe.
 */
public final class Limit {
  /** A blocked thread costs little to wake, so it asks for a permit more often than a request. */
  private static final long ASK_AGAIN_NANOS = MILLISECONDS.toNanos(5);

  private static final Decision NOTHING_TO_FREE = new Decision(null, () -> {});

  /** The limit under one version of the conf. */
  private record Current(Enforcement enforcement, Limiter limiter, LimitRule rule, Quota quota) {}

  /** What the limit asks of one call. */
  private record CallDemand(Current limit, String given, String key, long cost) implements Demand {
    @Override
    public Limiter limiter() {
      return limit.limiter();
    }

    @Override
    public Mode mode() {
      return limit.rule().mode();
    }

    @Override
    public Quota quota() {
      return limit.quota();
    }

    @Override
    public String shownKey() {
      return limit.rule().key().shown(given);
    }
  }

  private final Node node;
  private final String name;
  private final @Nullable String group;
  private volatile Current current;

  Limit(Node node, String name, @Nullable String group) {
    this.node = node;
    this.name = name;
    this.group = group;
    current = resolve(node.enforcement());
  }

  /**
   * Uses the numbers that {@code for.GROUP} gives, or the limit's own if it names no such group.
   *
   * @param group the group's name
   * @return the same limit, for members of that group
   */
  public Limit forGroup(String group) {
    return new Limit(node, name, group);
  }

  /**
   * Asks for one, and never waits.
   *
   * @param key whom to count it against
   * @return the decision
   */
  public Decision tryAcquire(String key) {
    return tryAcquire(key, 1);
  }

  /**
   * Asks for several at once, and never waits.
   *
   * @param key whom to count them against
   * @param cost how many; at least 1
   * @return the decision
   */
  public Decision tryAcquire(String key, long cost) {
    Current limit = current();
    if (limit.quota().concurrent() > 0) {
      Payments<CallDemand> payments = owed(limit, key, cost);
      return decide(limit, key, payments.payAtOnce(), payments);
    }
    Refusal refusal =
        limit
            .limiter()
            .spend(limit.rule().key().of(requireNonNull(key, "key")), limit.quota(), checked(cost));
    return refusal == null ? NOTHING_TO_FREE : refuse(limit, key, refusal);
  }

  /**
   * Asks for one, and waits as long as the limit's {@code wait} or its leaky bucket allows.
   *
   * @param key whom to count it against
   * @return the decision
   * @throws InterruptedException if interrupted, in which case nothing is charged
   */
  public Decision acquire(String key) throws InterruptedException {
    return acquire(key, 1);
  }

  /**
   * Asks for several at once, and waits as long as the limit's {@code wait} or its leaky bucket
   * allows.
   *
   * @param key whom to count them against
   * @param cost how many; at least 1
   * @return the decision
   * @throws InterruptedException if interrupted, in which case nothing is charged
   */
  public Decision acquire(String key, long cost) throws InterruptedException {
    Current limit = current();
    Payments<CallDemand> payments = owed(limit, key, cost);
    Outcome outcome = payments.pay();
    try {
      for (; outcome instanceof Outcome.Paused pause; outcome = payments.pay()) {
        boolean lacksPermit = pause.otherwise().reason() == Refusal.Reason.TOO_MANY_AT_ONCE;
        NANOSECONDS.sleep(lacksPermit ? Math.min(pause.nanos(), ASK_AGAIN_NANOS) : pause.nanos());
      }
    } catch (InterruptedException e) {
      payments.refund();
      throw e;
    }
    return decide(limit, key, outcome, payments);
  }

  /**
   * Looks at a key's count, and charges nothing. A fixed window that is not open yet opens.
   *
   * @param key a value for each part of the limit's key
   * @return how many more the rate would admit now; {@link Long#MAX_VALUE} if there is no rate
   */
  public long remaining(String... key) {
    Current limit = current();
    return limit.limiter().remaining(limit.rule().key().of(List.of(key)), limit.quota());
  }

  /**
   * Gives back what a key has been charged last, by code or by requests.
   *
   * @param amount how much; at least 1. A key gets no more back than it has used.
   * @param key a value for each part of the limit's key
   */
  public void giveBack(long amount, String... key) {
    Current limit = current();
    limit.limiter().giveBack(limit.rule().key().of(List.of(key)), limit.quota(), checked(amount));
  }

  /**
   * Gives back all that a key has been charged, as after its owner has set a new password.
   *
   * @param key a value for each part of the limit's key
   */
  public void reset(String... key) {
    giveBack(Long.MAX_VALUE, key);
  }

  private static Payments<CallDemand> owed(Current limit, String key, long cost) {
    Ticker clock = limit.enforcement().clock();
    var payments = new Payments<CallDemand>(limit.enforcement().observer(), clock, clock.nanos());
    String stored = limit.rule().key().of(requireNonNull(key, "key"));
    payments.owe(List.of(new CallDemand(limit, key, stored, checked(cost))));
    return payments;
  }

  private static long checked(long cost) {
    if (cost < 1) {
      throw new IllegalArgumentException("a cost is at least 1, not " + cost);
    }
    return cost;
  }

  private static Decision decide(Current limit, String key, Outcome outcome, Payments<?> payments) {
    return outcome instanceof Outcome.Refused refused
        ? refuse(limit, key, refused.refusal())
        : new Decision(null, payments::close);
  }

  private static Decision refuse(Current limit, String key, Refusal refusal) {
    Observer observer = limit.enforcement().observer();
    Supplier<String> shownKey = () -> limit.rule().key().shown(key);
    if (DryRun.waives(limit.rule().mode(), refusal, shownKey, observer)) {
      return NOTHING_TO_FREE;
    }
    observer.refused(refusal, /* dryRun= */ false, shownKey);
    return new Decision(refusal, () -> {});
  }

  /** If an edit has removed the limit, code that holds it goes on under its last numbers. */
  @SuppressWarnings("ReferenceEquality") // A reload is told by a new instance.
  private Current current() {
    Current known = current;
    Enforcement enforcement = node.enforcement();
    if (known.enforcement() != enforcement) {
      known =
          enforcement.limiters().containsKey(name)
              ? resolve(enforcement)
              : new Current(enforcement, known.limiter(), known.rule(), known.quota());
      current = known;
    }
    return known;
  }

  private Current resolve(Enforcement enforcement) {
    Limiter limiter = Names.find("limit", name, enforcement.limiters());
    LimitRule rule = Names.find("limit", name, enforcement.policy().limits());
    return new Current(
        enforcement, limiter, rule, group == null ? rule.quota() : rule.quotaOf(group));
  }
}
