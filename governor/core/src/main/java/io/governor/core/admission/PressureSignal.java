package io.governor.core.admission;

import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.policy.Pressure;

/** Tells whether degradation should act now. */
public record PressureSignal(Pressure setting, Bulkheads bulkheads) {
  public boolean isOn() {
    return setting == Pressure.AUTO ? bulkheads.isUnderPressure() : setting == Pressure.ALWAYS;
  }
}
