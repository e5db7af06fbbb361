package io.governor.bench.cache;

import io.governor.bench.app.Usage;
import io.governor.bench.app.Work;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.testing.Postgres;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the cache does for a cold page, and for a dead database. */
@Command(
    name = "cache",
    description = {
      "Sends a stampede at a cold page, and then stops the database under it.",
      "Exits with 1 if a target is missed."
    })
public final class CacheCommand implements Callable<Integer> {
  private static final int POOL = 20;
  private static final String PAGE = "/catalogue";
  private static final Work QUICK = Work.querying(10);
  // Longer than the stampede, so that all of it arrives while the page is cold.
  private static final Work SLOW = Work.querying(500);

  /** One request has to find the database gone, which takes the pool up to two seconds. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  @Option(names = "--server", paramLabel = "NAME", description = "Which server to run.")
  private Contender contender = Contender.GOVERNOR;

  @Override
  public Integer call() {
    var verdicts = new Verdicts("scenario");
    try (Postgres postgres = Database.postgresFor(POOL);
        RunningServer server = RunningServer.start(contender, setupOn(postgres), QUICK)) {
      play(server, Traffic.of("calm", "/order", 1_000, Duration.ofSeconds(3)));
      verdicts.add(stampede(server), "stampede");
      postgres.stop();
      Traffic traffic = Traffic.of("outage", PAGE, 500, Duration.ofSeconds(6));
      Result outage = play(server, traffic.withPatience(PATIENCE));
      verdicts.add(List.of(Target.share("served", outage.share(), 1)), "database stopped");
    }
    System.out.print(verdicts);
    return verdicts.exitCode();
  }

  private static Setup setupOn(Postgres postgres) {
    return Setup.standard(Database.of(postgres), POOL, List.of())
        .withRules(
            bulkhead ->
                Setup.standardRules(bulkhead)
                    + "routes += { match = \"GET %s\", bulkhead = %s, cache { ttl = 2s, stale = 1h } }"
                        .formatted(PAGE, bulkhead));
  }

  private static List<Target> stampede(RunningServer server) {
    Usage before = server.set(SLOW);
    Traffic traffic = Traffic.of("stampede", PAGE, 10_500, Duration.ofMillis(100));
    Result result = play(server, traffic.withPatience(PATIENCE));
    return List.of(
        Target.atLeast("requests", (double) result.sent(), 1_000),
        Target.share("served", result.share(), 1),
        Target.atMost("queries", (double) server.set(QUICK).since(before).queries(), 1));
  }

  private static Result play(RunningServer server, Traffic traffic) {
    Result result = server.load().run(Duration.ZERO, traffic);
    System.err.println(result);
    return result;
  }
}
