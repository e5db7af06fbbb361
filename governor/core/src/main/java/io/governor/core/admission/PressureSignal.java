package io.governor.core.admission;

import static java.util.Objects.requireNonNull;

import io.governor.core.bulkhead.Bulkhead;
import io.governor.core.conf.Mode;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Pressure;
import io.governor.core.time.Ticker;
import java.util.List;
import java.util.Map;

/** Tells whether degradation should act now. */
public record PressureSignal(Pressure setting, List<Bulkhead> bulkheads, Ticker clock) {
  /** A bulkhead on a dry run of its own is left out, or it would shed other routes in earnest. */
  public static PressureSignal of(Policy policy, Map<String, Bulkhead> bulkheads, Ticker clock) {
    List<Bulkhead> heeded =
        policy.bulkheads().values().stream()
            .filter(rule -> rule.mode() == Mode.ENFORCE || policy.mode() == Mode.DRY_RUN)
            .map(rule -> requireNonNull(bulkheads.get(rule.name())))
            .toList();
    return new PressureSignal(policy.pressure(), heeded, clock);
  }

  public boolean isOn() {
    return setting == Pressure.AUTO ? !isCalm() : setting == Pressure.ALWAYS;
  }

  /** What the bulkheads say, whatever the conf does. */
  boolean isCalm() {
    long now = clock.nanos();
    for (Bulkhead bulkhead : bulkheads) {
      if (bulkhead.isUnderPressure(now)) {
        return false;
      }
    }
    return true;
  }
}
