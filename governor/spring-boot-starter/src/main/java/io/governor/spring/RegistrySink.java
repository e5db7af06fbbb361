package io.governor.spring;

import io.governor.admin.MeterSink;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/** Shows meters in a registry of Micrometer, for as long as somebody holds this sink. */
record RegistrySink(MeterRegistry registry) implements MeterSink {
  @Override
  public Runnable show(
      String name,
      Map<String, String> tags,
      boolean counter,
      String description,
      DoubleSupplier value) {
    List<Tag> labels =
        tags.entrySet().stream().map(tag -> Tag.of(tag.getKey(), tag.getValue())).toList();
    Meter meter =
        counter
            ? FunctionCounter.builder(name, this, sink -> value.getAsDouble())
                .tags(labels)
                .description(description)
                .register(registry)
            : Gauge.builder(name, this, sink -> value.getAsDouble())
                .tags(labels)
                .description(description)
                .register(registry);
    return () -> registry.remove(meter);
  }
}
