package io.governor.admin;

import static java.util.stream.Collectors.toMap;

import io.micrometer.core.instrument.Tag;
import java.util.HashMap;
import java.util.Map;

/** Keeps the meters of one registry in step with the readings, as rules come and go. */
final class Publication {
  private final MeterSink sink;
  private final Map<Readings.Id, Runnable> registered = new HashMap<>();
  private volatile Map<Readings.Id, Double> values = Map.of();

  Publication(MeterSink sink) {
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
    Map<String, String> tags = id.tags().stream().collect(toMap(Tag::getKey, Tag::getValue));
    return sink.show(
        id.name(), tags, id.counter(), id.description(), () -> values.getOrDefault(id, 0.0));
  }
}
