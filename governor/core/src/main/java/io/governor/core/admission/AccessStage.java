package io.governor.core.admission;

import io.governor.core.gate.GateRule;
import io.governor.core.gate.Gates;
import io.governor.core.gate.Pass;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Step;
import io.governor.core.policy.Route;
import org.jspecify.annotations.Nullable;

/**
 * Checks one request against the deny list, the gates and its route's switch. These apply even to
 * an exempt request.
 */
final class AccessStage {
  private static final long SWITCHED_OFF_RETRY_NANOS = 30_000_000_000L;

  private final Call call;
  private @Nullable Pass pass;

  AccessStage(Call call) {
    this.call = call;
  }

  Outcome enter() {
    Refusal barred = call.barred();
    if (barred != null) {
      return new Refused(barred);
    }
    if (call.policy().gates().isEmpty()) {
      return Step.PROCEED;
    }
    Gates gates = call.enforcement().gates();
    if (Gates.serves(call.request())) {
      return gates.serve(call.request(), call.client());
    }
    GateRule gate = call.plan().first(Route::gate);
    if (gate == null) {
      return Step.PROCEED;
    }
    return gates.check(gate, call.request(), call.client(), spent -> pass = spent);
  }

  void giveBack() {
    if (pass != null) {
      pass.giveBack();
    }
  }

  /** Refuses it if the conf has switched its route off. */
  Outcome checkSwitch() {
    Route off = call.plan().switchedOffBy();
    return off == null
        ? Step.PROCEED
        : new Refused(
            new Refusal(Layer.SWITCH, off.name(), Reason.SWITCHED_OFF, SWITCHED_OFF_RETRY_NANOS));
  }
}
