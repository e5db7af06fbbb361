package io.governor.admin;

import io.governor.core.admission.Enforcement;
import io.governor.core.bulkhead.CapacityStatus;
import io.governor.core.visitor.RoomStatus;

/**
 * One look at the system, from which the meters and the status are both written.
 *
 * @param totals since the start
 * @param present over the last few seconds
 */
record Snapshot(
    Observed system,
    Enforcement enforcement,
    CapacityStatus capacity,
    RoomStatus room,
    Shortages shortages,
    Meters meters,
    Totals totals,
    Totals present,
    History history) {

  static Snapshot take(Observed system, Meters meters, History history, Shortages earlier) {
    Enforcement enforcement = system.enforcement();
    Totals totals = meters.totals(enforcement.clock().nanos());
    CapacityStatus capacity = enforcement.bulkheads().status();
    return new Snapshot(
        system,
        enforcement,
        capacity,
        enforcement.reception().status(),
        earlier.after(capacity),
        meters,
        totals,
        history.present(totals),
        history);
  }

  boolean isRedisDown() {
    return system.redis().filter(redis -> !redis.connected()).isPresent();
  }
}
