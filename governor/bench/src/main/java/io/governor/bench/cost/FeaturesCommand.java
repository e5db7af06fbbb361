package io.governor.bench.cost;

import static io.governor.bench.report.Target.figure;
import static java.util.function.Predicate.not;

import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Median;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Size;
import io.governor.testing.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each feature through each way to run Governor. The servers take turns in short rounds. */
@Command(
    name = "features",
    description =
        "Measures processor time per request for each feature in each way to run Governor,"
            + " under a small conf and a large one; and start-up and reload.")
public final class FeaturesCommand implements Runnable {
  private static final Duration ROUND = Duration.ofMillis(400);
  private static final String BARE = "the same server without Governor";

  @Option(names = "--feature", split = ",", paramLabel = "NAME", description = "Which to measure.")
  private List<Feature> features = List.of(Feature.values());

  @Option(names = "--server", split = ",", paramLabel = "NAME", description = "Which to run on.")
  private List<Contender> contenders =
      List.of(Contender.GOVERNOR, Contender.LISTENER, Contender.FILTER, Contender.STARTER);

  @Option(names = "--rate", description = "Requests a second.")
  private int perSecond = 5_000;

  @Option(names = "--warm", description = "Seconds of load for each server before it is measured.")
  private int warmSeconds = 20;

  @Option(names = "--rounds", description = "Measurements of 0.4 s for each figure.")
  private int rounds = 3;

  @Option(
      names = {"-J", "--jvm"},
      paramLabel = "OPTION",
      description = "An option for each server's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  /** By row, a text for each contender. */
  private final Map<String, String[]> cells = new LinkedHashMap<>();

  @Override
  public void run() {
    if (rounds < 1 || warmSeconds < 1 || !contenders.stream().allMatch(Contender::isGovernor)) {
      throw new IllegalArgumentException(
          "--rounds and --warm must be at least 1, and --server a form of Governor");
    }
    var servers = new ArrayList<FeatureServer>();
    try (Redis redis = Redis.create()) {
      String rules =
          "cluster { redis = \"%s\", nodes = 1, timeout = 5s }\n".formatted(redis.url())
              + Feature.conf(features, perSecond);
      try {
        contenders.forEach(each -> servers.add(new FeatureServer(each, rules, jvmOptions)));
        contenders.forEach(each -> servers.add(FeatureServer.without(each, jvmOptions)));
        measure(
            servers.subList(0, contenders.size()),
            servers.subList(contenders.size(), servers.size()));
      } finally {
        servers.forEach(FeatureServer::close);
      }
    }
    print();
  }

  private void measure(List<FeatureServer> governed, List<FeatureServer> bare) {
    bare.forEach(server -> warm(server, List.of(Feature.EXEMPT)));
    List<Feature> inCalm = features.stream().filter(not(Feature::isTimedWithALine)).toList();
    governed.forEach(server -> warm(server, inCalm));
    addRounds(governed, bare, inCalm);
    double[] reloads = governed.stream().mapToDouble(server -> server.resize(Size.LARGE)).toArray();
    addRounds(governed, bare, inCalm);
    List<Feature> withALine = features.stream().filter(Feature::isTimedWithALine).toList();
    if (!withALine.isEmpty()) {
      measureWithALine(governed, withALine);
    }
    for (List<FeatureServer> servers : List.of(governed, bare)) {
      add(
          "ms from start to first answer, with / without Governor",
          servers.stream().mapToDouble(server -> server.startMillis).toArray());
    }
    add("ms from saving the large conf to its effect", reloads);
  }

  private void measureWithALine(List<FeatureServer> governed, List<Feature> used) {
    for (FeatureServer server : governed) {
      server.resize(Size.SMALL);
      server.formLine();
      warm(server, used);
    }
    addRounds(governed, List.of(), used);
    governed.forEach(server -> server.resize(Size.LARGE));
    addRounds(governed, List.of(), used);
  }

  /** All features together, and then each alone: only at the full rate does a request wait. */
  private void warm(FeatureServer server, List<Feature> used) {
    if (used.isEmpty()) {
      return;
    }
    // One or two features run less code, which is compiled sooner.
    Duration length = Duration.ofSeconds(warmSeconds).dividedBy(used.size() <= 2 ? 2 : 1);
    double each = (double) perSecond / used.size();
    server.time.warm(used.stream().map(feature -> server.traffic(feature, each, length)).toList());
    used.forEach(feature -> round(server, feature));
  }

  /**
   * Each round goes through every feature, so that a noisy moment spoils one figure of each at
   * most.
   */
  private void addRounds(
      List<FeatureServer> governed, List<FeatureServer> bare, List<Feature> used) {
    var micros = new LinkedHashMap<String, double[][]>();
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < contenders.size(); i++) {
        if (!bare.isEmpty()) {
          micros.computeIfAbsent(BARE, this::newRow)[i][round] = round(bare.get(i), Feature.EXEMPT);
        }
        for (Feature feature : used) {
          micros.computeIfAbsent(feature.description, this::newRow)[i][round] =
              round(governed.get(i), feature);
        }
      }
    }
    micros.forEach(
        (row, byServer) -> add(row, Arrays.stream(byServer).mapToDouble(Median::of).toArray()));
  }

  private double[][] newRow(String unused) {
    return new double[contenders.size()][rounds];
  }

  private double round(FeatureServer server, Feature feature) {
    return server.time.microsPerRequest(
        server.traffic(feature, perSecond, ROUND), feature.refuses());
  }

  private void add(String row, double[] figures) {
    String[] texts = cells.computeIfAbsent(row, first -> new String[figures.length]);
    Arrays.setAll(
        texts, i -> (texts[i] == null ? "" : texts[i] + " / ") + figure(Math.rint(figures[i])));
    System.err.println(row + ": " + Arrays.toString(texts));
  }

  private void print() {
    var headings = new ArrayList<>(List.of("work"));
    contenders.forEach(contender -> headings.add(contender.toString()));
    var table = new MarkdownTable(headings);
    cells.forEach(
        (row, texts) -> {
          var line = new ArrayList<>(List.of(row));
          line.addAll(List.of(texts));
          table.add(line);
        });
    System.out.printf(
        "Microseconds of processor time per request at %s a second: small conf / large conf.%n%n%s",
        figure(perSecond), table);
  }
}
