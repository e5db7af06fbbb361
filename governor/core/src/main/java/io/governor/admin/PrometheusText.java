package io.governor.admin;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes counters and gauges in Prometheus's text format, version 0.0.4, under the names that
 * Micrometer gives them. Its registry would add two megabytes to each of Governor's jars.
 */
final class PrometheusText {
  private PrometheusText() {}

  static String of(Map<Readings.Id, Double> readings) {
    Map<String, List<Readings.Id>> families =
        readings.keySet().stream()
            .collect(groupingBy(PrometheusText::nameOf, TreeMap::new, toList()));
    var text = new StringBuilder();
    families.forEach(
        (name, ids) -> {
          Readings.Id first = ids.get(0);
          text.append("# HELP %s %s\n".formatted(name, escape(first.description())));
          text.append("# TYPE %s %s\n".formatted(name, first.counter() ? "counter" : "gauge"));
          ids.stream()
              .map(id -> name + labelsOf(id) + " " + readings.get(id) + "\n")
              .sorted()
              .forEach(text::append);
        });
    return text.toString().replace(" Infinity\n", " +Inf\n");
  }

  private static String nameOf(Readings.Id id) {
    return id.name().replace('.', '_') + (id.counter() ? "_total" : "");
  }

  private static String labelsOf(Readings.Id id) {
    return id.tags().isEmpty()
        ? ""
        : id.tags().entrySet().stream()
            .map(tag -> tag.getKey() + "=\"" + escape(tag.getValue()).replace("\"", "\\\"") + "\"")
            .collect(joining(",", "{", "}"));
  }

  private static String escape(String text) {
    return text.replace("\\", "\\\\").replace("\n", "\\n");
  }
}
