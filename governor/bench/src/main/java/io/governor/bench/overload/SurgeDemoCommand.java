package io.governor.bench.overload;

import static io.governor.bench.report.Target.figure;

import io.governor.bench.load.Result;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.Setup;
import io.governor.testing.Project;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** A first look, which needs no installed database. */
@Command(
    name = "surge-demo",
    description = "Shows a fivefold surge on stock Tomcat, and then on Governor.")
public final class SurgeDemoCommand implements Callable<Integer> {
  // Half the overload table's rates, so that a busy laptop has the processors and the descriptors.
  private static final Sizes SIZES =
      new Sizes(20, 20, Duration.ofSeconds(4), Duration.ofSeconds(3), Duration.ofSeconds(5));

  @Override
  public Integer call() throws InterruptedException {
    // Says now, and not halfway through, if the launcher is not built.
    Project.launcherJar();
    System.out.printf(
        "A shop has %s database connections and a %s ms query, so it can serve up to %s orders a second.%n"
            + "A sale brings %s a second. Each buyer gives up after one second.%n",
        SIZES.pool(),
        SIZES.queryMillis(),
        figure(SIZES.idealPerSecond()),
        figure(Sizes.SURGE * SIZES.idealPerSecond()));
    show("On stock Tomcat", Contender.STOCK);
    show("The same shop on Governor", Contender.GOVERNOR);
    return 0;
  }

  private static void show(String title, Contender contender) throws InterruptedException {
    System.out.printf(
        "%n%s (about %s seconds):%n", title, SIZES.warm().plus(SIZES.length()).toSeconds() + 3);
    Setup setup = Setup.standard(Database.H2, SIZES.pool(), List.of());
    Result result = new Trial(contender, setup, Scenario.SURGE.plan(SIZES)).run().main();
    line("served", result.served(), result, result.p99Millis());
    line("told when to come back", result.refused(), result, result.refusalP99Millis());
    line("left with no answer", result.late() + result.failed(), result, Double.NaN);
  }

  private static void line(String outcome, long count, Result result, double p99Millis) {
    System.out.printf(
        "  %-23s %6s a second%s%n",
        outcome,
        figure(Math.rint(count / result.seconds())),
        Double.isNaN(p99Millis) ? "" : ", 99% within " + figure(Math.ceil(p99Millis)) + " ms");
  }
}
