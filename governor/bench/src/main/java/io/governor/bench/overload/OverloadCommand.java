package io.governor.bench.overload;

import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.Setup;
import io.governor.testing.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The overload tables: every scenario on its servers, and Governor's targets. */
@Command(
    name = "overload",
    description = "Runs the overload scenarios on PostgreSQL. Exits with 1 if a target is missed.")
public final class OverloadCommand implements Callable<Integer> {
  @Option(
      names = "--scenario",
      split = ",",
      paramLabel = "NAME",
      description = "Which to run, if not all: ${COMPLETION-CANDIDATES}.")
  private List<Scenario> scenarios = new ArrayList<>();

  @Option(
      names = "--group",
      split = ",",
      paramLabel = "NAME",
      description = "Whole groups of scenarios to run: ${COMPLETION-CANDIDATES}.")
  private List<Scenario.Group> groups = new ArrayList<>();

  @Option(
      names = "--server",
      split = ",",
      paramLabel = "NAME",
      description = "Which to run on, if not each scenario's own: ${COMPLETION-CANDIDATES}.")
  private List<Contender> contenders = new ArrayList<>();

  @Option(
      names = "--figures-only",
      description = "Judges no target and checks no recovery, so runs only the named servers.")
  private boolean figuresOnly;

  @Option(
      names = "--no-recovery",
      description = "Checks no recovery, so waits for no request that hangs.")
  private boolean noRecovery;

  @Option(names = "--timeline", description = "Prints each cell's figures second by second.")
  private boolean timeline;

  @Option(
      names = "--keep",
      paramLabel = "FOLDER",
      description = "Keeps each server's log there, and Governor's /status from near the end.")
  private @Nullable Path keep;

  @Option(names = "--conf", paramLabel = "LINE", description = "A line to add to Governor's conf.")
  private List<String> confLines = new ArrayList<>();

  @Mixin private SizeOptions options = new SizeOptions();

  @Override
  public Integer call() throws InterruptedException, IOException {
    Sizes sizes = options.sizes();
    if (keep != null) {
      Files.createDirectories(keep);
    }
    var verdicts = new Verdicts("server", "scenario");
    try (Postgres postgres = Database.postgresFor(Sizes.BIG_POOL * sizes.pool())) {
      Setup standard = options.setupOn(postgres);
      Catalogue.create(standard.database());
      var cells =
          new Cells(
              (contender, scenario) -> trial(contender, scenario, standard),
              !figuresOnly,
              timeline);
      // Scenario by scenario, so that the figures to compare are taken close together in time.
      for (Scenario scenario : chosenScenarios()) {
        for (Contender contender : contenders.isEmpty() ? scenario.contenders() : contenders) {
          if (contender != Contender.GOVERNOR_BY_HAND || scenario.plan(sizes).hasConfByHand()) {
            verdicts.add(run(contender, scenario, cells), contender, scenario);
          }
        }
      }
      System.out.printf(
          "Pool of %s, query of %s ms, %s processors, Java %s. Served is per second.%n%n",
          sizes.pool(), sizes.queryMillis(), Sizes.PROCESSORS, Runtime.version().feature());
      System.out.print(Figures.tables(cells.measured()));
    }
    System.out.print(verdicts);
    return verdicts.exitCode();
  }

  private List<Scenario> chosenScenarios() {
    boolean all = scenarios.isEmpty() && groups.isEmpty();
    return Stream.concat(
            scenarios.stream(),
            Arrays.stream(Scenario.values()).filter(one -> all || groups.contains(one.group)))
        .distinct()
        .toList();
  }

  private Trial trial(Contender contender, Scenario scenario, Setup standard) {
    boolean real = scenario.isRealTraffic();
    Plan plan = scenario.plan(real ? options.realTrafficSizes() : options.sizes());
    Setup setup = plan.setupFor(contender, real ? standard.withRules(bulkhead -> "") : standard);
    return new Trial(
        contender,
        setup.withConfLines(confLines),
        plan,
        !figuresOnly && !noRecovery && scenario.judges(contender),
        keep == null ? null : keep.resolve(scenario + "." + contender));
  }

  private static List<Target> run(Contender contender, Scenario scenario, Cells cells)
      throws InterruptedException {
    try {
      return cells.get(contender, scenario).targets();
    } catch (IllegalStateException | UncheckedIOException e) {
      // One server that dies must not cost the rest of an hour's table.
      System.err.println(contender + ", " + scenario + ": " + e.getMessage());
      return List.of(new Target("the run", "failed", "completed", false));
    }
  }
}
