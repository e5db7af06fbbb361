package io.governor.admin;

import io.governor.core.admission.Layers;
import io.governor.core.bulkhead.Bulkhead;
import io.governor.core.bulkhead.BulkheadStatus;
import java.util.List;

/**
 * One look at the system, from which the meters and the status are both written.
 *
 * @param totals since the start
 * @param present over the last few seconds
 */
record Snapshot(
    Observed system,
    Layers layers,
    List<BulkheadStatus> bulkheads,
    Meters meters,
    Totals totals,
    Totals present,
    History history) {

  static Snapshot take(Observed system, Meters meters, History history) {
    Layers layers = system.layers();
    Totals totals = meters.totals(layers.clock().nanos());
    return new Snapshot(
        system,
        layers,
        layers.bulkheads().values().stream().map(Bulkhead::status).toList(),
        meters,
        totals,
        history.present(totals),
        history);
  }
}
