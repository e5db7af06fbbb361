package io.governor.core.admission;

import io.governor.core.client.Client;
import io.governor.core.http.Refusal;
import io.governor.core.http.Request;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Is told what becomes of each request: one that is offered ends as served, refused, failed or
 * abandoned, and as only one of them. It is called on the request's way, so it must be quick.
 */
public interface Observer extends RuleObserver {

  default void offered(Client client) {}

  /** A request's client and routes have been found. */
  default void arrived(Request request, Client client, Policy policy, Plan plan) {}

  /** A request was refused that had come as far as the routes. */
  default void refused(
      Refusal refusal, boolean dryRun, Supplier<String> key, Request request, Plan plan) {
    refused(refusal, dryRun, key);
  }

  /**
   * A request's client left while it waited.
   *
   * @param awaited names the limit or the bulkhead that kept it waiting, if one did
   */
  default void abandoned(@Nullable Refusal awaited) {}

  /** The application threw, or answered with a status of 500 or above. */
  default void failed() {}

  /**
   * A request was answered by the application, the cache or a gate.
   *
   * @param bulkhead the one that it ran in, if any
   * @param nanos from its arrival to its end
   */
  default void served(@Nullable String bulkhead, long nanos) {}
}
