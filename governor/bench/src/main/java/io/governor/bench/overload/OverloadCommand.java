package io.governor.bench.overload;

import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.testing.Postgres;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The overload table: every scenario on every server, and Governor's targets. */
@Command(
    name = "overload",
    description = "Runs the overload scenarios on PostgreSQL. Exits with 1 if a target is missed.")
public final class OverloadCommand implements Callable<Integer> {
  @Option(names = "--scenario", split = ",", paramLabel = "NAME", description = "Which to run.")
  private List<Scenario> scenarios = List.of(Scenario.values());

  @Option(names = "--server", split = ",", paramLabel = "NAME", description = "Which to run on.")
  private List<Contender> contenders =
      Arrays.stream(Contender.values()).filter(contender -> !contender.onlyRefuses()).toList();

  @Option(
      names = "--figures-only",
      description = "Judges no target and checks no recovery, so runs only the named servers.")
  private boolean figuresOnly;

  @Mixin private SizeOptions options = new SizeOptions();

  @Override
  public Integer call() throws InterruptedException {
    Sizes sizes = options.sizes();
    var verdicts = new Verdicts("server", "scenario");
    try (Postgres postgres = Database.postgresFor(sizes.pool())) {
      var cells = new Cells(sizes, options.setupOn(postgres), !figuresOnly);
      var targets = new Targets(sizes, cells);
      // Column by column, so that the figures to compare are taken close together in time.
      for (Scenario scenario : scenarios) {
        for (Contender contender : contenders) {
          verdicts.add(run(contender, scenario, cells, targets), contender, scenario);
        }
      }
      System.out.printf(
          "Pool of %s, query of %s ms, %s processors, Java %s. Served is per second.%n%n",
          sizes.pool(),
          sizes.queryMillis(),
          Runtime.getRuntime().availableProcessors(),
          Runtime.version().feature());
      System.out.println(figures(cells.measured()));
    }
    System.out.print(verdicts);
    return verdicts.exitCode();
  }

  private List<Target> run(Contender contender, Scenario scenario, Cells cells, Targets targets)
      throws InterruptedException {
    try {
      Cell cell = cells.get(contender, scenario);
      var judged = new ArrayList<Target>();
      if (!figuresOnly && Targets.apply(contender, scenario)) {
        judged.addAll(targets.of(contender, scenario));
      }
      judged.addAll(cell.recovery());
      return judged;
    } catch (IllegalStateException | UncheckedIOException e) {
      // One server that dies must not cost the rest of an hour's table.
      System.err.println(contender + ", " + scenario + ": " + e.getMessage());
      return List.of(new Target("the run", "failed", "completed", false));
    }
  }

  private static MarkdownTable figures(Map<Contender, Map<Scenario, Cell>> rows) {
    Set<Scenario> columns = EnumSet.noneOf(Scenario.class);
    rows.values().forEach(row -> columns.addAll(row.keySet()));
    var headings = new ArrayList<>(List.of("server"));
    columns.forEach(scenario -> headings.add(scenario.heading()));
    var table = new MarkdownTable(headings);
    rows.forEach(
        (contender, row) -> {
          var texts = new ArrayList<>(List.of(contender.toString()));
          for (Scenario scenario : columns) {
            Cell cell = row.get(scenario);
            texts.add(cell == null ? "" : scenario.figures(cell));
          }
          table.add(texts);
        });
    return table;
  }
}
