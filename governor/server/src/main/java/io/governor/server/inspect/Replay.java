package io.governor.server.inspect;

import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Observer;
import io.governor.core.admission.Payments;
import io.governor.core.admission.Payments.Payment;
import io.governor.core.admission.RequestDemand;
import io.governor.core.client.Client;
import io.governor.core.client.Denial;
import io.governor.core.client.Key;
import io.governor.core.conf.Mode;
import io.governor.core.http.Outcome;
import io.governor.core.http.Request;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Bans;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import io.governor.server.inspect.LogParser.LoggedRequest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Takes logged requests through a policy's deny list and its real limits, on the log's clock. Every
 * limit is enforced, also one that the conf has in a dry run, and counts in this process.
 */
final class Replay {
  /**
   * What one quota of a limit made of the log. The required rates are null unless the quota has a
   * rate.
   */
  record Result(Score score, @Nullable RequiredRates required) {}

  private static final Observer NOBODY = new Observer() {};

  final Score denied = new Score();
  final Set<String> denyingRules = new TreeSet<>();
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

  void play(LoggedRequest logged, long nanos) {
    now = nanos;
    Request request = logged.request();
    Client client = policy.clients().identify(request).signedInAs(logged.user());
    Denial denial = policy.denialOf(request, client);
    if (denial != null) {
      denyingRules.add(denial.rule());
      String address = client.address().key();
      denied.refuse(address, () -> address);
      return;
    }
    denied.pass();
    var demands = new ArrayList<RequestDemand>(2);
    for (Plan.AppliedLimit applied : policy.limitsFor(policy.planFor(request), request, client)) {
      Limiter limiter = requireNonNull(limiters.get(applied.limit().name()));
      demands.add(
          RequestDemand.of(applied, limiter, Mode.ENFORCE, request, client, policy.clients()));
    }
    // The suggested rate refuses nothing and so bans nobody. It must therefore cover the requests
    // of banned clients too.
    demands.forEach(this::noteRequiredRate);
    if (isBanned(request, client)) {
      limited++;
      return;
    }

    var payments = new Payments<RequestDemand>(NOBODY, () -> nanos, nanos);
    payments.owe(demands);
    // A log does not tell how long a request ran, so none is found running and none waits for one.
    limited += payments.pay() instanceof Outcome.Refused ? 1 : 0;
    payments.made().forEach(this::score);
    payments.close();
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

  private void score(Payment<RequestDemand> payment) {
    RequestDemand demand = payment.demand();
    Score score = resultFor(demand).score();
    if (payment.charge().refusal() == null) {
      score.pass();
    } else {
      score.refuse(demand.key(), demand::shownKey);
    }
  }

  private void noteRequiredRate(RequestDemand demand) {
    RequiredRates required = resultFor(demand).required();
    if (required != null) {
      required.add(demand.key(), now, demand.cost());
    }
  }

  private Result resultFor(RequestDemand demand) {
    return results.computeIfAbsent(demand.quota(), Replay::emptyResult);
  }

  private static Result emptyResult(Quota quota) {
    Allowance allowance = quota.allowance();
    return new Result(new Score(), allowance == null ? null : new RequiredRates(allowance));
  }
}
