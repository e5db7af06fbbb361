package io.governor.core.admission;

import io.governor.core.admission.Outcome.Answered;
import io.governor.core.admission.Outcome.Refused;
import io.governor.core.gate.GateRule;
import io.governor.core.gate.Gates;
import io.governor.core.gate.Pass;
import io.governor.core.gate.Ruling;
import io.governor.core.http.Refusal;
import io.governor.core.http.Reply;
import io.governor.core.policy.Route;
import org.jspecify.annotations.Nullable;

/** One request's dealings with the deny list and the gates, which nothing exempts it from. */
final class AccessStage {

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
      return Outcome.PASSED;
    }
    Gates gates = call.enforcement().gates();
    if (Gates.serves(call.request())) {
      Ruling<Reply> served = gates.serve(call.request(), call.client());
      return served instanceof Ruling.Granted<Reply> reply
          ? new Answered(reply.value())
          : refused(served);
    }
    GateRule gate = call.plan().first(Route::gate);
    if (gate == null) {
      return Outcome.PASSED;
    }
    Ruling<Pass> checked = gates.check(gate, call.request(), call.client());
    if (checked instanceof Ruling.Granted<Pass> granted) {
      pass = granted.value();
      return Outcome.PASSED;
    }
    return refused(checked);
  }

  void giveBack() {
    if (pass != null) {
      pass.giveBack();
    }
  }

  private static Outcome refused(Ruling<?> ruling) {
    return new Refused(((Ruling.Refused<?>) ruling).refusal());
  }
}
