package io.governor.admin;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.gate.GateRule;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.limit.LimitRule;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The key by which refusals are counted. No part of it comes from a request, so the meters have a
 * bounded number of labels.
 */
record Cause(Layer layer, String rule, Reason reason, Mode mode, Refusal.@Nullable Detail detail) {
  static Cause of(Refusal refusal, Mode mode) {
    return new Cause(refusal.layer(), refusal.rule(), refusal.reason(), mode, refusal.detail());
  }

  /** This cause with only the parts that the meters have labels for. */
  Cause withoutDetail() {
    return new Cause(layer, rule, reason, mode, null);
  }

  String refuser() {
    return new Refusal(layer, rule, reason, 0, detail).refuser();
  }

  boolean isEnforced() {
    return mode == Mode.ENFORCE;
  }

  /**
   * Where the policy defines the rule. It is empty if the rule is gone, or has no single
   * definition.
   */
  Optional<Origin> originIn(Policy policy) {
    return switch (layer) {
      case LIMIT -> Optional.ofNullable(policy.limits().get(rule)).map(LimitRule::origin);
      case GATE -> Optional.ofNullable(policy.gates().get(rule)).map(GateRule::origin);
      case BULKHEAD, POOL ->
          Optional.ofNullable(policy.bulkheads().get(rule)).map(BulkheadRule::origin);
      case ROUTE, SWITCH, CACHE, DEGRADATION ->
          policy.routes().stream()
              .filter(route -> route.name().equals(rule))
              .map(Route::origin)
              .findFirst();
      case CONNECTION, DENY_LIST, WAITING_ROOM -> Optional.empty();
    };
  }
}
