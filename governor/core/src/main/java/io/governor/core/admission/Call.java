package io.governor.core.admission;

import io.governor.core.client.Client;
import io.governor.core.http.Refusal;
import io.governor.core.http.Request;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;

/** What every layer knows of one request. */
record Call(Layers layers, Request request, Plan plan, Client client, long arrivedAt) {
  static Call begin(Layers layers, Request request) {
    Policy policy = layers.policy();
    return new Call(
        layers,
        request,
        policy.planFor(request),
        policy.clients().identify(request),
        layers.clock().nanos());
  }

  Policy policy() {
    return layers.policy();
  }

  long waitedNanos() {
    return layers.clock().nanos() - arrivedAt;
  }

  /** Counts a refusal that a dry run lets through. */
  Outcome letThrough(Refusal refusal) {
    layers.observer().refused(refusal, true, client.address()::key);
    return Outcome.PASSED;
  }
}
