package io.governor.admin;

import java.util.HashMap;
import java.util.Map;

/** Keeps the meters of one registry in step with the readings, as rules come and go. */
final class RegisteredMeters {
  private final MeterSink sink;
  private final Map<Readings.Id, Runnable> registered = new HashMap<>();
  private volatile Map<Readings.Id, Double> values = Map.of();

  RegisteredMeters(MeterSink sink) {
    this.sink = sink;
  }

  synchronized void show(Map<Readings.Id, Double> readings) {
    registered.forEach(
        (id, removal) -> {
          if (!readings.containsKey(id)) {
            removal.run();
          }
        });
    registered.keySet().retainAll(readings.keySet());
    values = readings;
    readings.keySet().forEach(id -> registered.computeIfAbsent(id, this::register));
  }

  private Runnable register(Readings.Id id) {

    return sink.show(
        id.name(), id.tags(), id.counter(), id.description(), () -> values.getOrDefault(id, 0.0));
  }
}
