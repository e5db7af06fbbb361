package io.governor.bench.soak;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.app.Work;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.load.Visit.Manner;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Median;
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
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A long surge in a small heap, to show that nothing leaks. */
@Command(
    name = "soak",
    description = {
      "Runs a long surge in a 256 MB heap, with a million keys, visitors, bans, reloads and hang-ups.",
      "Exits with 1 if anything grows."
    })
public final class SoakCommand implements Callable<Integer> {
  private static final int POOL = 20;
  private static final Work WORK = Work.querying(10);
  private static final int SAMPLES = 20;
  private static final int RELOADS_PER_SAMPLE = 3;

  /** Visits alone ask for all that the pool can serve, so there is a line at any rate. */
  private static final int VISITS_PER_SECOND = 400;

  /** The meters that must be above zero under load, or else the run has proved nothing of them. */
  private static final List<String> IN_USE =
      List.of("governor_visitors_inside", "governor_visitors_waiting", "governor_limit_bans");

  @Option(names = "--minutes", description = "How long the surge lasts.")
  private double minutes = 10;

  @Option(names = "--rate", description = "Requests a second, beside those of the visits.")
  private int perSecond = 10_000;

  @Option(names = "--server", paramLabel = "NAME", description = "Which form of Governor.")
  private Contender contender = Contender.GOVERNOR;

  @Override
  public Integer call() throws Exception {
    if (!(minutes >= 0.25 && minutes <= 24 * 60) || !contender.isGovernor()) {
      throw new IllegalArgumentException(
          "--minutes must be from 0.25 to 1440, and --server a form of Governor");
    }
    Duration length = Duration.ofMillis((long) (minutes * 60_000));
    var verdicts = new Verdicts();
    try (Postgres postgres = Database.postgresFor(POOL);
        RunningServer server = RunningServer.start(contender, setupOn(postgres), WORK)) {
      server.load().run(Duration.ZERO, calm(Duration.ofSeconds(5)));
      var surge = new FutureTask<>(() -> server.load().run(Duration.ZERO, traffic(length)));
      new Thread(surge, "load").start();
      List<Vitals> samples;
      try {
        samples = watch(server, length);
        for (String meter : IN_USE) {
          verdicts.add(List.of(Target.atLeast(meter, server.meter(meter), 1)));
        }
        List<Result> results = surge.get();
        results.forEach(System.out::println);
        // A server that has stopped serving may well stay flat.
        double served = results.stream().mapToDouble(Result::servedPerSecond).sum();
        double capacity = POOL * 1000.0 / WORK.queryMillis();
        verdicts.add(List.of(Target.atLeast("served a second", served, capacity / 2)));
      } finally {
        surge.cancel(true);
      }
      verdicts.add(
          List.of(
              flat("heap after collection, MB", samples, Vitals::heapMegabytes, 8),
              flat("threads", samples, Vitals::threads, 10),
              flat("descriptors", samples, Vitals::descriptors, 500)));
      verdicts.add(server.recovery(SoakCommand::calm));
    }
    System.out.printf("%n%s", verdicts);
    return verdicts.exitCode();
  }

  private static Setup setupOn(Postgres postgres) {
    // The management agent, which tells the vitals, is then reached by loopback.
    var options = List.of("-Xmx256m", "-Djava.rmi.server.hostname=127.0.0.1");
    return Setup.standard(Database.of(postgres), POOL, options).withRules(rules(0));
  }

  /** Each version changes a rate, and brings a limit and a route that the last did not have. */
  private static UnaryOperator<String> rules(int version) {
    return bulkhead ->
        Setup.standardRules(bulkhead)
            + """
            limits.buyers { key = account, rate = "%2$s/min", concurrent = 10 }
            limits.passing-%1$s { key = address, rate = "100/s", algorithm = fixed-window }
            routes += { match = "/order", limits = [buyers, passing-%1$s] }
            routes += { match = "/sale-%1$s/*", bulkhead = %3$s }
            limits.guesses {
              key = account, rate = "1/min", count.status = [200], ban { after = "1/min", for = 30s }
            }
            routes += { match = "/page", limits = [guesses] }
            waiting-room.idle = 1min
            """
                .formatted(version, 100 + version % 2, bulkhead);
  }

  private static Traffic calm(Duration length) {
    return Traffic.of("calm", "/order", 1_300, length);
  }

  private List<Traffic> traffic(Duration length) {
    return List.of(
        Traffic.of("orders", "/order", 0.88 * perSecond, length).withClients(1_000_000),
        // Those who are still in line after 10 s give up.
        Traffic.of("visitors", "/order", VISITS_PER_SECOND, length)
            .asVisits(Manner.HASTY.persisting(10)),
        Traffic.of("crawlers", "/order", 0.02 * perSecond, length).asVisits(Manner.CRAWLER),
        // Each asks three times a minute, so that bans keep beginning and ending.
        Traffic.of("guessers", "/page", 0.05 * perSecond, length).withClients(perSecond),
        // These leave while their request waits or runs.
        Traffic.of("leavers", "/order", 0.05 * perSecond, length)
            .withClients(1_000_000)
            .withPatience(Duration.ofMillis(5)));
  }

  private static List<Vitals> watch(RunningServer server, Duration length) throws Exception {
    var samples = new ArrayList<Vitals>();
    System.out.print(new MarkdownTable(List.of("second", "heap, MB", "threads", "descriptors")));
    long startNanos = System.nanoTime();
    // The last sample comes before the end, so that all are taken under load.
    long stepNanos = length.toNanos() / (SAMPLES * RELOADS_PER_SAMPLE + 2);
    for (int step = 1; samples.size() < SAMPLES; step++) {
      TimeUnit.NANOSECONDS.sleep(startNanos + step * stepNanos - System.nanoTime());
      if (step % RELOADS_PER_SAMPLE == 0) {
        Vitals now = Vitals.of(server.process().pid());
        samples.add(now);
        System.out.printf(
            "| %s | %s | %s | %s |%n",
            TimeUnit.NANOSECONDS.toSeconds(step * stepNanos),
            figure(now.heapMegabytes()),
            now.threads(),
            now.descriptors());
      }
      server.rewriteRules(rules(step));
    }
    System.out.println();
    return samples;
  }

  /**
   * The last quarter's median against the second's. The first quarter is left out, since tables and
   * pools are still filling to their bounds then.
   */
  private static Target flat(
      String name, List<Vitals> samples, ToDoubleFunction<Vitals> vital, double noise) {
    double early = median(samples.subList(SAMPLES / 4, SAMPLES / 2), vital);
    double late = median(samples.subList(SAMPLES * 3 / 4, SAMPLES), vital);
    return Target.atMost(name, late, early + noise);
  }

  private static double median(List<Vitals> samples, ToDoubleFunction<Vitals> vital) {
    return Median.of(samples.stream().mapToDouble(vital).toArray());
  }
}
