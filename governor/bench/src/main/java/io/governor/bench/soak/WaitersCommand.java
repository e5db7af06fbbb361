package io.governor.bench.soak;

import com.sun.tools.attach.AttachNotSupportedException;
import io.governor.bench.app.Work;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.load.Visit.Manner;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What a long line costs a real server in memory. */
@Command(name = "waiters", description = "Measures the heap that a line of visitors takes.")
public final class WaitersCommand implements Callable<Integer> {
  private static final int PER_SECOND = 2500;

  @Option(names = "--waiters", description = "How many join the line.")
  int waiters = 50_000;

  @Override
  public Integer call() throws IOException, AttachNotSupportedException {
    Setup setup =
        Setup.standard(Database.H2, 4, List.of())
            .withRules(pool -> "waiting-room.max-visitors = 1");
    try (var server = RunningServer.start(Contender.GOVERNOR, setup, Work.NONE)) {
      server.load().run(Duration.ZERO, Traffic.of("calm", "/page", 1000, Duration.ofSeconds(3)));
      double before = Vitals.of(server.process().pid()).heapMegabytes();
      // Each gets a place, and is told to ask again later than the run lasts.
      Traffic crowd =
          Traffic.of(
                  "waiters", "/page", PER_SECOND, Duration.ofMillis(1000L * waiters / PER_SECOND))
              .withPatience(Duration.ofSeconds(5))
              .asVisits(Manner.HASTY.persisting(3));
      Result result = server.load().run(Duration.ZERO, crowd);
      double after = Vitals.of(server.process().pid()).heapMegabytes();
      System.err.println(result.visits());
      server
          .metrics()
          .lines()
          .filter(l -> l.startsWith("governor_visitors"))
          .forEach(System.err::println);
      var verdicts = new Verdicts("waiters");
      verdicts.add(List.of(Target.atMost("heap added, MB", after - before, 20)), waiters);
      System.out.print(verdicts);
      return verdicts.exitCode();
    }
  }
}
