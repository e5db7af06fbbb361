package io.governor.admin;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;

/** Keeps the meters of one registry in step with the readings, as rules come and go. */
final class Publication {
  private final MeterRegistry registry;
  private final Map<Readings.Id, Meter> registered = new HashMap<>();
  private volatile Map<Readings.Id, Double> values = Map.of();

  Publication(MeterRegistry registry) {
    this.registry = registry;
  }

  synchronized void show(Map<Readings.Id, Double> readings) {
    registered.forEach(
        (id, meter) -> {
          if (!readings.containsKey(id)) {
            registry.remove(meter);
          }
        });
    registered.keySet().retainAll(readings.keySet());
    values = readings;
    readings.keySet().forEach(id -> registered.computeIfAbsent(id, this::register));
  }

  private Meter register(Readings.Id id) {
    return id.counter()
        ? FunctionCounter.builder(id.name(), this, self -> self.valueOf(id))
            .tags(id.tags())
            .description(id.description())
            .register(registry)
        : Gauge.builder(id.name(), this, self -> self.valueOf(id))
            .tags(id.tags())
            .description(id.description())
            .register(registry);
  }

  private double valueOf(Readings.Id id) {
    return values.getOrDefault(id, 0.0);
  }
}
