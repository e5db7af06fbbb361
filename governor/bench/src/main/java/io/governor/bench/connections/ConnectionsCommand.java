package io.governor.bench.connections;

import io.governor.bench.app.Work;
import io.governor.bench.connections.SlowClients.Kind;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.testing.Postgres;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What thousands of slow clients do to calm traffic. */
@Command(
    name = "connections",
    description = {
      "Sends calm orders beside connections that stay idle or trickle a byte a second, and that"
          + " connect again when cut off. Their arrival is part of what is measured.",
      "It needs all of 127.0.0.0/8 on loopback, as Linux has, and a descriptor for each"
          + " connection. Exits with 1 if a target is missed."
    })
public final class ConnectionsCommand implements Callable<Integer> {
  private static final int POOL = 20;

  @Option(names = "--server", paramLabel = "NAME", description = "Which server to run.")
  private Contender contender = Contender.GOVERNOR;

  @Option(names = "--idle", paramLabel = "N", description = "Connections that send nothing.")
  private int idle = 5_000;

  @Option(names = "--headers", paramLabel = "N", description = "Those that trickle headers.")
  private int headers = 2_000;

  @Option(names = "--bodies", paramLabel = "N", description = "Those that trickle a body.")
  private int bodies = 500;

  @Option(names = "--addresses", paramLabel = "N", description = "How many they come from.")
  private int addresses = 30;

  @Option(names = "--rate", paramLabel = "N", description = "Calm orders a second.")
  private int rate = 500;

  @Option(names = "--seconds", paramLabel = "N", description = "How long to measure.")
  private int seconds = 25;

  @Option(names = "--heap", paramLabel = "MB", description = "The server's heap.")
  private int heap = 512;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (addresses < 1 || addresses > 254) {
      throw new IllegalArgumentException("--addresses must be from 1 to 254");
    }
    var verdicts = new Verdicts("scenario");
    var counts = new EnumMap<>(Map.of(Kind.IDLE, idle, Kind.HEADERS, headers, Kind.BODY, bodies));
    try (Postgres postgres = Database.postgresFor(POOL);
        RunningServer server =
            RunningServer.start(contender, setupOn(postgres), Work.querying(10))) {
      server.load().run(Duration.ZERO, calm(Duration.ofSeconds(3)));
      try (var slow = new SlowClients(server.port(), counts, addresses)) {
        Result result = server.load().run(Duration.ZERO, calm(Duration.ofSeconds(seconds)));
        System.err.println(result + " slow_connects=" + slow.connects());
        verdicts.add(List.of(Target.share("calm traffic served", result.share(), 0.99)), "during");
      }
      if (contender.isGovernor()) {
        verdicts.add(server.recovery(this::calm), "after");
      }
    }
    System.out.print(verdicts);
    return verdicts.exitCode();
  }

  private Setup setupOn(Postgres postgres) {
    return Setup.standard(Database.of(postgres), POOL, List.of("-Xmx" + heap + "m"));
  }

  private Traffic calm(Duration length) {
    return Traffic.of("calm", "/order", rate, length);
  }
}
