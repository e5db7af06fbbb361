package io.governor.server.inspect;

import static java.util.Objects.requireNonNull;

import io.governor.core.client.Client;
import io.governor.core.client.Key;
import io.governor.core.http.Request;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Bans;
import io.governor.core.limit.Charge;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import io.governor.server.inspect.LogParser.Visit;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes logged requests through a policy's deny list and its real limits, on the log's clock. Every
 * limit is enforced, also one that the conf has in a dry run, and counts in this process.
 */
final class Replay {
  /** What one quota of a limit made of the log. It has needs if it has a rate. */
  record Result(Score score, @Nullable Needs needs) {}

  final Score denied = new Score();
  private final Map<Quota, Result> results = new HashMap<>();
  private final Map<LimitRule, Score> banned = new HashMap<>();
  private final Policy policy;
  private final Map<String, Limiter> limiters;
  private long now;
  private long limited;

  Replay(Policy policy) {
    this.policy = policy;
    long heapBytes = Runtime.getRuntime().maxMemory();
    limiters =
        new Limiters(() -> now, new SecureRandom(), heapBytes, null)
            .adopt(policy.limits().values());
  }

  void play(Visit visit, long nanos) {
    now = nanos;
    Request request = visit.request();
    Client client = policy.clients().identify(request).signedInAs(visit.user());
    if (policy.denialOf(request, client) != null) {
      String address = client.address().key();
      denied.refuse(address, () -> address);
      return;
    }
    denied.pass();
    List<Plan.Toll> limits = policy.tollsFor(policy.planFor(request), request, client);
    // A rate that refuses nothing bans nobody, so it must have room for what the banned sent too.
    limits.forEach(toll -> noteNeed(toll, request, client));
    if (isBanned(request, client)) {
      limited++;
      return;
    }

    var charges = new ArrayList<Charge>(2);
    boolean refused = false;
    for (Plan.Toll toll : limits) {
      Charge charge = charge(toll, request, client);
      charges.add(charge);
      refused |= charge.refusal() != null;
    }
    charges.forEach(refused ? Charge::refund : Charge::close);
    limited += refused ? 1 : 0;
  }

  long requests() {
    return denied.requests();
  }

  /** The requests that any rule refused, each counted once. */
  long refused() {
    return denied.refused() + limited;
  }

  /** Null if no request came under the quota. */
  @Nullable Result resultOf(Quota quota) {
    return results.get(quota);
  }

  /** What the limit's bans made of the log. */
  Score bansOf(LimitRule limit) {
    return banned.computeIfAbsent(limit, first -> new Score());
  }

  private boolean isBanned(Request request, Client client) {
    for (LimitRule limit : policy.banningLimits()) {
      Bans bans = requireNonNull(requireNonNull(limiters.get(limit.name())).bans());
      if (bans.check(request, client, policy.clients()) != null) {
        Key key = requireNonNull(limit.ban()).key();
        bansOf(limit).refuse(key.of(request, client, ""), () -> key.shown(request, client, ""));
        return true;
      }
      bansOf(limit).pass();
    }
    return false;
  }

  private Charge charge(Plan.Toll toll, Request request, Client client) {
    LimitRule limit = toll.limit();
    String route = toll.route().name();
    Quota quota = limit.quotaFor(request, client, route);
    String key = limit.key().of(request, client, route);
    Limiter limiter = requireNonNull(limiters.get(limit.name()));
    Charge charge = limiter.charge(key, quota, toll.cost(), quota.waitNanos());
    Result result = results.computeIfAbsent(quota, Replay::emptyResult);
    if (charge.refusal() == null) {
      result.score().pass();
    } else {
      result.score().refuse(key, () -> limit.key().shown(request, client, route));
      Bans bans = limiter.bans();
      if (bans != null) {
        bans.noteRefusal(request, client, policy.clients());
      }
    }
    return charge;
  }

  private void noteNeed(Plan.Toll toll, Request request, Client client) {
    String route = toll.route().name();
    Quota quota = toll.limit().quotaFor(request, client, route);
    Needs needs = results.computeIfAbsent(quota, Replay::emptyResult).needs();
    if (needs != null) {
      needs.add(toll.limit().key().of(request, client, route), now, toll.cost());
    }
  }

  private static Result emptyResult(Quota quota) {
    Allowance allowance = quota.allowance();
    return new Result(new Score(), allowance == null ? null : new Needs(allowance));
  }
}
