package io.governor.admin;

import io.governor.core.admission.Layers;
import io.governor.core.bulkhead.CapacityStatus;

/**
 * One look at the system, from which the meters and the status are both written.
 *
 * @param totals since the start
 * @param present over the last few seconds
 */
record Snapshot(
    Observed system,
    Layers layers,
    CapacityStatus capacity,
    Shortages shortages,
    Meters meters,
    Totals totals,
    Totals present,
    History history) {

  static Snapshot take(Observed system, Meters meters, History history, Shortages earlier) {
    Layers layers = system.layers();
    Totals totals = meters.totals(layers.clock().nanos());
    CapacityStatus capacity = layers.bulkheads().status();
    return new Snapshot(
        system,
        layers,
        capacity,
        earlier.after(capacity),
        meters,
        totals,
        history.present(totals),
        history);
  }
}
