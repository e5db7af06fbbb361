package io.governor.core.admission;

import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import io.governor.core.route.UndecidedException;
import org.jspecify.annotations.Nullable;

/**
 * What every layer knows of one request.
 *
 * @param barred why it is refused before any route applies, if it is
 */
record Call(
    Enforcement enforcement,
    Request request,
    Plan plan,
    Client client,
    long arrivedAt,
    @Nullable Refusal barred) {
  static Call begin(Enforcement enforcement, Request request) {
    Policy policy = enforcement.policy();
    Client client = policy.clients().identify(request);
    Refusal barred = Blocklist.onArrival(enforcement, request, client);
    Plan plan = Policy.NO_ROUTES;
    try {
      plan = barred == null ? policy.decidedPlanFor(request) : plan;
    } catch (UndecidedException e) {
      // To guess would skip a rule: a limit if the guess is no, and all of them if the route is
      // exempt.
      barred = new Refusal(Layer.ROUTE, e.route(), Reason.PATH_TOO_LONG, 0);
    }
    enforcement.observer().arrived(request, client, policy, plan);
    return new Call(enforcement, request, plan, client, enforcement.clock().nanos(), barred);
  }

  Policy policy() {
    return enforcement.policy();
  }

  RuleObserver observer() {
    return new RequestObserver(enforcement.observer(), request, plan);
  }

  long waitedNanos() {
    return enforcement.clock().nanos() - arrivedAt;
  }

  /** Whether a dry run waives this refusal by a rule in this mode. */
  boolean isWaived(Refusal refusal, Mode mode) {
    return DryRun.waives(mode, refusal, client.address()::key, observer());
  }
}
