package io.governor.core.admission;

import io.governor.core.bulkhead.Bulkhead;
import io.governor.core.policy.Pressure;
import io.governor.core.time.Ticker;
import java.util.List;

/** Tells whether degradation should act now. */
public record PressureSignal(Pressure setting, List<Bulkhead> bulkheads, Ticker clock) {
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
