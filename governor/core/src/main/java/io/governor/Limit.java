package io.governor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.admission.Enforcement;
import io.governor.core.conf.Mode;
import io.governor.core.http.Refusal;
import io.governor.core.limit.Charge;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Quota;
import io.governor.runtime.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A limit of the conf. Code and requests that give the same key draw on the same bucket; a limit
 * with no {@code key} has one bucket, whatever key is given. Thread-safe.
 */
public final class Limit {
  private static final long ASK_AGAIN_NANOS = MILLISECONDS.toNanos(5);
  private static final Decision NOTHING_TO_FREE = new Decision(null, () -> {});

  /** The limit under one version of the conf. */
  private record Current(Enforcement enforcement, Limiter limiter, LimitRule rule, Quota quota) {}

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
      return decide(limit, key, charge(limit, key, cost, 0));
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
    boolean enforced = limit.rule().mode() == Mode.ENFORCE;
    long deadline = limit.enforcement().clock().nanos() + limit.quota().waitNanos();
    Charge charge = charge(limit, key, cost, limit.quota().waitNanos());
    for (long left;
        enforced
            && isBusy(charge)
            && (left = deadline - limit.enforcement().clock().nanos()) > 0; ) {
      NANOSECONDS.sleep(Math.min(left, ASK_AGAIN_NANOS));
      charge = charge(limit, key, cost, Math.max(0, left - ASK_AGAIN_NANOS));
    }
    if (charge.delayNanos() > 0) {
      limit.enforcement().observer().delayed(limit.rule().name(), !enforced);
    }
    try {
      NANOSECONDS.sleep(enforced ? charge.delayNanos() : 0);
    } catch (InterruptedException e) {
      charge.refund();
      throw e;
    }
    return decide(limit, key, charge);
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

  private static boolean isBusy(Charge charge) {
    Refusal refusal = charge.refusal();
    return refusal != null && refusal.reason() == Refusal.Reason.TOO_MANY_AT_ONCE;
  }

  private static Charge charge(Current limit, String key, long cost, long mayWaitNanos) {
    return limit
        .limiter()
        .charge(
            limit.rule().key().of(requireNonNull(key, "key")),
            limit.quota(),
            checked(cost),
            mayWaitNanos);
  }

  private static long checked(long cost) {
    if (cost < 1) {
      throw new IllegalArgumentException("a cost is at least 1, not " + cost);
    }
    return cost;
  }

  private static Decision decide(Current limit, String key, Charge charge) {
    Refusal refusal = charge.refusal();
    return refusal == null ? new Decision(null, charge::close) : refuse(limit, key, refusal);
  }

  private static Decision refuse(Current limit, String key, Refusal refusal) {
    boolean dryRun = limit.rule().mode() == Mode.DRY_RUN;
    limit.enforcement().observer().refused(refusal, dryRun, () -> limit.rule().key().shown(key));
    return dryRun ? NOTHING_TO_FREE : new Decision(refusal, () -> {});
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
