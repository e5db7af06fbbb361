package io.governor.core.limit;

import static java.util.Objects.requireNonNull;

import io.governor.core.client.Address;
import io.governor.core.client.Clients;
import io.governor.core.conf.Mode;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.time.Ticker;
import io.governor.queue.table.Pace;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One named limit, with what its keys have used. The same object serves across reloads.
 *
 * <p>Thread-safe, and never sleeps. A shared limit blocks for a round trip to its store.
 */
public final class Limiter {
  /** Keeps times far from overflow, whatever a caller is ready to wait. */
  private static final long LONGEST_WAIT_NANOS = 1L << 55;

  /** A group's counts here, and those that it is judged by, which may be the same. */
  private record GroupCounts(LocalCounts local, Counts counts) {}

  private record State(
      LimitRule rule,
      Counts ungrouped,
      Map<String, GroupCounts> groups,
      Preflights preflights,
      @Nullable Bans bans) {}

  private final Supplier<LocalCounts> newCounts;
  private final Counts preflightCounts;
  private final Ticker ticker;
  private final @Nullable SharedStore store;
  private volatile State state;

  Limiter(
      LimitRule rule,
      Ticker ticker,
      Supplier<LocalCounts> newCounts,
      Counts preflightCounts,
      @Nullable SharedStore store) {
    this.preflightCounts = preflightCounts;
    this.ticker = ticker;
    this.newCounts = newCounts;
    this.store = store;
    state = stateFor(rule, null);
  }

  public LimitRule rule() {
    return state.rule();
  }

  /** Null if the limit has no {@code ban}. */
  public @Nullable Bans bans() {
    return state.bans();
  }

  /**
   * Charges a request in full, or not at all.
   *
   * @param maxWaitNanos the longest delay that the caller accepts in place of a refusal
   */
  public Charge charge(String key, Quota quota, long cost, long maxWaitNanos) {
    if (cost < 0) {
      throw new IllegalArgumentException("A cost cannot be negative: " + cost);
    }
    return claim(key, quota, cost, maxWaitNanos, /* held= */ false);
  }

  /**
   * Charges the rate alone, with no wait and for good, which spares the record for a refund.
   *
   * @return null if admitted
   */
  public @Nullable Refusal spend(String key, Quota quota, long cost) {
    Allowance allowance = requireNonNull(quota.allowance());
    if (cost > allowance.capacity()) {
      return quota.refusal(Reason.NEVER_FITS, 0);
    }
    Reservation reservation = countsOf(quota).spend(key, allowance, cost);
    return reservation.admitted() ? null : quota.refusal(Reason.OVER_RATE, reservation.waitNanos());
  }

  /** Gives back so much of what the key has used of its rate, or all if it has used less. */
  public void giveBack(String key, Quota quota, long amount) {
    Allowance allowance = quota.allowance();
    if (allowance != null) {
      countsOf(quota).giveBack(key, allowance, Math.min(amount, allowance.capacity()));
    }
  }

  /** What the key may still use of the rate; the largest long if there is none. */
  public long remaining(String key, Quota quota) {
    Allowance allowance = quota.allowance();
    return allowance == null
        ? Long.MAX_VALUE
        : countsOf(quota).charge(key, allowance, 0, 0).remaining();
  }

  /**
   * Charges a CORS preflight, which spends none of the limit's quotas.
   *
   * @return null if admitted
   */
  public @Nullable Refusal spendPreflight(Address address) {
    Reservation reservation = state.preflights().spend(address);
    return reservation.admitted()
        ? null
        : rule().quota().refusal(Reason.OVER_RATE, reservation.waitNanos());
  }

  /** This limit as a queue's pace, under the empty key and whichever numbers are current. */
  public Pace pace() {
    return new LimitPace(this);
  }

  /** How many keys owe something or have a request running, as counted in this process. */
  public long keys() {
    return state.groups().values().stream()
        .mapToLong(groupCounts -> groupCounts.local().keys())
        .sum();
  }

  /** Lifts the bans of the addresses that a new conf spares. */
  public void liftBans(Clients clients) {
    Bans bans = state.bans();
    if (bans != null) {
      bans.liftSpared(clients);
    }
  }

  /** The conf no longer has this limit. */
  void retire() {
    Bans bans = state.bans();
    if (bans != null) {
      bans.close();
    }
  }

  void adopt(LimitRule rule) {
    state = stateFor(rule, state);
  }

  /** Charges a batch of a queue. A sliding log holds its slots until the charge is settled. */
  Charge hold(Quota quota, long slots) {
    return claim("", quota, slots, 0, /* held= */ true);
  }

  private Charge claim(String key, Quota quota, long cost, long maxWaitNanos, boolean held) {
    if (cost > quota.capacity()) {
      return new Charge(quota, quota.refusal(Reason.NEVER_FITS, 0), null, null);
    }
    Counts counts = countsOf(quota);
    Reservation permit = quota.concurrent() == 0 ? null : counts.enter(key, quota.concurrent());
    if (permit != null && !permit.admitted()) {
      return new Charge(
          quota, quota.refusal(Reason.TOO_MANY_AT_ONCE, permit.waitNanos()), permit, null);
    }
    Allowance allowance = quota.allowance();
    if (allowance == null) {
      return new Charge(quota, null, permit, null);
    }
    // A leaky bucket's line is as long as its burst, however patient the caller.
    long longestNanos =
        allowance.algorithm() == Algorithm.LEAKY_BUCKET ? quota.waitNanos() : LONGEST_WAIT_NANOS;
    long waitNanos = Math.max(0, Math.min(maxWaitNanos, longestNanos));
    Reservation reservation =
        held && allowance.algorithm() == Algorithm.SLIDING_LOG
            ? counts.hold(allowance, cost)
            : counts.charge(key, allowance, cost, waitNanos);
    if (reservation.admitted()) {
      return new Charge(quota, null, permit, reservation);
    }
    if (permit != null) {
      permit.settle(0);
    }
    // A retry is admitted as soon as what is left of the wait is short enough to sit out.
    long retryNanos = Math.max(1, reservation.waitNanos() - waitNanos);
    return new Charge(quota, quota.refusal(Reason.OVER_RATE, retryNanos), null, reservation);
  }

  private Counts countsOf(Quota quota) {
    State current = state;
    // A request that began before a reload may name a group that is gone.
    GroupCounts groupCounts = quota.group().isEmpty() ? null : current.groups().get(quota.group());
    return groupCounts == null ? current.ungrouped() : groupCounts.counts();
  }

  private State stateFor(LimitRule rule, @Nullable State old) {
    var groups = new HashMap<String, GroupCounts>();
    for (Quota quota : rule.quotas()) {
      groups.put(quota.group(), groupCountsFor(rule, quota.group(), old));
    }
    return new State(
        rule,
        requireNonNull(groups.get("")).counts(),
        groups,
        Preflights.of(rule, preflightCounts),
        bansFor(rule, old));
  }

  /** What a dry run has only tried is not enforced when it ends, nor told to other nodes. */
  private @Nullable Bans bansFor(LimitRule rule, @Nullable State old) {
    BanRule ban = rule.ban();
    Bans kept = old == null ? null : old.bans();
    if (old != null && kept != null) {
      if (ban != null && old.rule().mode() == rule.mode() && old.rule().shared() == rule.shared()) {
        kept.adopt(ban);
        return kept;
      }
      kept.close();
    }
    if (ban == null) {
      return null;
    }
    if (store == null || !rule.shared()) {
      return new Bans(rule.name(), ban, ticker, newCounts.get());
    }
    var bans =
        new Bans(
            rule.name(), ban, ticker, store.counts(rule.name() + ":refusals", newCounts.get()));
    if (rule.mode() == Mode.ENFORCE) {
      bans.share(store);
    }
    return bans;
  }

  private GroupCounts groupCountsFor(LimitRule rule, String group, @Nullable State old) {
    GroupCounts kept = old == null ? null : old.groups().get(group);
    if (old != null && kept != null && old.rule().shared() == rule.shared()) {
      return kept;
    }
    LocalCounts local = kept == null ? newCounts.get() : kept.local();
    String name = group.isEmpty() ? rule.name() : rule.name() + "." + group;
    return new GroupCounts(
        local, rule.shared() && store != null ? store.counts(name, local) : local);
  }
}
