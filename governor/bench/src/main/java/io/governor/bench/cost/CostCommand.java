package io.governor.bench.cost;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.load.Traffic;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Median;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The processor time that a whole server process spends on one request. The servers take turns in
 * short rounds, so that a noisy minute on the machine falls on all of them alike.
 */
@Command(
    name = "cost",
    description = "Measures processor time per request. Exits with 1 if a target is missed.")
public final class CostCommand implements Callable<Integer> {
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final int CLIENTS = 100;

  @Option(names = "--subject", split = ",", paramLabel = "NAME", description = "Which to measure.")
  private List<Subject> subjects = List.of(Subject.values());

  @Option(names = "--rate", description = "Requests a second.")
  private int perSecond = 10_000;

  @Option(names = "--warm", description = "Seconds of load for each server before it is measured.")
  private int warmSeconds = 20;

  @Option(names = "--rounds", description = "Measurements of a second for each server.")
  private int rounds = 5;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "OPTION",
      description = "An option for each server's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  private final Map<Subject, double[]> sortedMicros = new EnumMap<>(Subject.class);

  @Override
  public Integer call() {
    if (rounds < 1 || warmSeconds < 1) {
      throw new IllegalArgumentException("--rounds and --warm must be at least 1");
    }
    measure();
    var table = new MarkdownTable(List.of("work", "median, us", "lowest", "highest"));
    sortedMicros.forEach(
        (subject, micros) ->
            table.add(
                List.of(
                    subject.description,
                    figure(Median.of(micros)),
                    figure(micros[0]),
                    figure(micros[rounds - 1]))));
    var verdicts = new Verdicts("work");
    judge(verdicts, Subject.ADMITTED, 1.05, Subject.STOCK);
    judge(verdicts, Subject.CACHE_HIT, 1, Subject.STOCK);
    for (Subject refusal : List.of(Subject.REFUSED, Subject.OVERLOADED, Subject.POLL)) {
      judge(verdicts, refusal, 0.5, Subject.BUCKET4J);
    }
    System.out.printf(
        "Processor time per request, at %s a second.%n%n%s%n%s",
        figure(perSecond), table, verdicts);
    return verdicts.exitCode();
  }

  private void measure() {
    Map<Subject, Subject.Started> servers = new EnumMap<>(Subject.class);
    try {
      for (Subject subject : subjects) {
        Subject.Started server = servers.computeIfAbsent(subject, s -> s.start(jvmOptions));
        System.err.println("warming " + subject);
        server.time().warm(List.of(traffic(subject, server, Duration.ofSeconds(warmSeconds))));
      }
      for (int round = 0; round < rounds; round++) {
        for (var server : servers.entrySet()) {
          Subject subject = server.getKey();
          Traffic traffic = traffic(subject, server.getValue(), ROUND);
          sortedMicros.computeIfAbsent(subject, unused -> new double[rounds])[round] =
              server.getValue().time().microsPerRequest(traffic, subject.refuses());
        }
      }
      sortedMicros.values().forEach(Arrays::sort);
    } finally {
      servers.values().forEach(server -> server.stop().run());
    }
  }

  private Traffic traffic(Subject subject, Subject.Started server, Duration length) {
    Traffic plain = Traffic.of(subject.toString(), subject.path(), perSecond, length);
    return server.clients().apply(plain.withClients(CLIENTS));
  }

  private void judge(Verdicts verdicts, Subject ours, double times, Subject peer) {
    double[] measured = sortedMicros.get(ours);
    double[] reference = sortedMicros.get(peer);
    if (measured != null && reference != null) {
      String name = "us (" + Target.percent(times) + " of " + peer + ")";
      Target target = Target.atMost(name, Median.of(measured), times * Median.of(reference));
      verdicts.add(List.of(target), ours);
    }
  }
}
