package io.governor.bench.simulation;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.governor.core.bulkhead.CapacityStatus;
import io.governor.core.visitor.RoomStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** A workload's run under Governor, step by step: who lost requests, and what the resources did. */
final class Trace {
  private static final int STEPS = 20;
  private static final int MOST_SOURCES = 4;

  private Trace() {}

  static String of(Workload workload) {
    var machine = new Machine(workload);
    var server = new GovernedServer(machine);
    double step = workload.seconds / STEPS;
    var resources = new ArrayList<String>();
    for (int i = 1; i <= STEPS; i++) {
      machine.clock.sleep(
          i * step, () -> resources.add(describe(server.status()) + describe(server.room())));
    }
    var run = new Run(machine, server);
    var text = new StringBuilder(workload.description + "\n");
    for (int i = 0; i < STEPS; i++) {
      List<Run.Outcome> sent = run.between(i * step, (i + 1) * step).toList();
      long served = sent.stream().filter(Run.Outcome::isServed).count();
      text.append(
          "%6.1f s: served %d of %d; %s; lost %s%n"
              .formatted(i * step, served, sent.size(), resources.get(i), losses(sent)));
    }
    run.crowds.forEach(crowd -> text.append(crowd.figuresFrom(0)).append("\n"));
    return text.toString();
  }

  private static String describe(CapacityStatus status) {
    return status.resources().stream()
        .filter(r -> r.usedShare() > 0.3 || r.waiting() > 0 || r.overloaded())
        .map(
            r ->
                "%s %.1f of %.1f, %d wait%s"
                    .formatted(
                        r.name(), r.load(), r.capacity(), r.waiting(), r.overloaded() ? "!" : ""))
        .collect(joining(", "));
  }

  private static String describe(RoomStatus room) {
    return room.active()
        ? "; %d in line, %d let in a second".formatted(room.waiting(), room.entriesPerSecond())
        : "";
  }

  private static String losses(List<Run.Outcome> sent) {
    return sent.stream()
        .filter(outcome -> !outcome.isServed())
        .collect(groupingBy(Run.Outcome::source, LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .sorted(comparing(lost -> !lost.getKey().modest))
        .limit(MOST_SOURCES)
        .map(
            lost ->
                lost.getValue().size()
                    + " "
                    + lost.getKey().name
                    + (lost.getKey().modest ? " (modest)" : ""))
        .collect(joining(", "));
  }
}
