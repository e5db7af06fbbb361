package io.governor.bench.gates;

import io.governor.bench.app.Work;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Buyers against scripts at a gate, and the cost of checking a pass. */
@Command(
    name = "gates",
    description =
        "Sells through a gate while scripts flood it. Exits with 1 if a target is missed.")
public final class GatesCommand implements Callable<Integer> {
  private static final int POOL = 20;
  private static final int SCRIPTS = 20;
  private static final Duration SETTLE = Duration.ofSeconds(3);

  /** The work is slight only because all buyers share the bench's processors with the server. */
  private static final String RULES =
      """
      gates.sale { captcha = image, work = 1000 }
      routes = [{ match = "/order", gate = sale, bulkhead = %s }]
      """;

  enum Part {
    sale,
    pass
  }

  @Option(names = "--part", split = ",", description = "Which to run.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--server", split = ",", paramLabel = "NAME", description = "Which to sell on.")
  private List<Contender> contenders = List.of(Contender.GOVERNOR);

  @Option(names = "--buyers", description = "Buyers a second.")
  private int buyersPerSecond = 200;

  @Option(names = "--flood", description = "Requests a second from all scripts together.")
  private int floodPerSecond = 5_000;

  @Option(names = "--warm", description = "Seconds of buyers alone, before the scripts start.")
  private int warmSeconds = 8;

  @Option(names = "--seconds", description = "Seconds that are counted.")
  private int seconds = 7;

  @Override
  public Integer call() throws Exception {
    if (buyersPerSecond < 1 || seconds < 1 || warmSeconds < 0) {
      throw new IllegalArgumentException(
          "--buyers and --seconds must be at least 1, and --warm at least 0");
    }
    if (!contenders.stream().allMatch(Contender::isGovernor)) {
      throw new IllegalArgumentException("Only Governor has gates");
    }
    var verdicts = new Verdicts("subject");
    if (parts.contains(Part.sale)) {
      try (Postgres postgres = Database.postgresFor(POOL)) {
        Setup setup =
            Setup.standard(Database.of(postgres), POOL, List.of()).withRules(RULES::formatted);
        for (Contender contender : contenders) {
          try (var server = RunningServer.start(contender, setup, Work.querying(10))) {
            verdicts.add(sell(server), contender);
          }
        }
      }
    }
    if (parts.contains(Part.pass)) {
      verdicts.add(List.of(checkPasses()), "a pass");
    }
    System.out.print(verdicts);
    return verdicts.exitCode();
  }

  private List<Target> sell(RunningServer server) throws Exception {
    // The generator names a script by its stream and number, so these passes were the scripts' own.
    var spent = new ArrayList<String>();
    for (int i = 0; i < SCRIPTS; i++) {
      spent.add(new Buyer(server.port(), "old-passes" + i, "198.18.0.1").buy());
    }
    Duration warm = Duration.ofSeconds(warmSeconds);
    Duration uncounted = warm.plus(SETTLE);
    Duration length = uncounted.plusSeconds(seconds);
    List<Traffic> scripts =
        List.of(
            scripts("plain-path", "/order", warm, length),
            scripts("old-passes", "", warm, length).withTarget(spent::get),
            scripts("challenges", Buyer.GATE, warm, length));
    try (var buyers = new Buyers(server.port(), buyersPerSecond, uncounted, length)) {
      List<Result> flood = server.load().run(uncounted, scripts);
      Buyers.Outcome outcome = buyers.outcome();
      System.out.println(table(outcome, flood));
      return List.of(
          Target.share(
              "buyers who got their order through",
              (double) outcome.bought() / (double) outcome.tried(),
              0.99),
          Target.atMost(
              "orders by scripts", (double) (flood.get(0).served() + flood.get(1).served()), 0));
    }
  }

  private Traffic scripts(String name, String path, Duration start, Duration stop) {
    return Traffic.of(name, path, floodPerSecond / 3.0, stop)
        .withClients(SCRIPTS)
        .startingAt(start);
  }

  private MarkdownTable table(Buyers.Outcome buyers, List<Result> flood) {
    var table =
        new MarkdownTable(
            List.of("traffic", "offered a second", "served a second", "p50 ms", "p99 ms"));
    table.add(
        row(
            "buyers",
            (double) buyers.tried() / seconds,
            (double) buyers.bought() / seconds,
            buyers.p50Millis(),
            buyers.p99Millis()));
    for (Result result : flood) {
      table.add(
          row(
              result.name(),
              result.offeredPerSecond(),
              result.servedPerSecond(),
              result.p50Millis(),
              result.p99Millis()));
    }
    return table;
  }

  private static List<String> row(String name, double... figures) {
    var row = new ArrayList<>(List.of(name));
    for (double figure : figures) {
      row.add(Target.figure(figure));
    }
    return row;
  }

  private static Target checkPasses() throws RunnerException {
    double hmac = nanos("bareHmac", /* spends= */ false);
    double check = nanos("passCheck", /* spends= */ false);
    double spending = nanos("passCheck", /* spends= */ true);
    System.out.printf(
        "A bare HMAC takes %.0f ns, the check of a pass %.0f ns, and with spending it %.0f ns.%n%n",
        hmac, check, spending);
    return Target.atMost("its check, in bare HMACs", check / hmac, 2);
  }

  private static double nanos(String method, boolean spends) throws RunnerException {
    var options =
        new OptionsBuilder()
            .include(PassBenchmark.class.getName() + "." + method)
            .param("spends", Boolean.toString(spends))
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true);
    return new Runner(options.build()).runSingle().getPrimaryResult().getScore();
  }
}
