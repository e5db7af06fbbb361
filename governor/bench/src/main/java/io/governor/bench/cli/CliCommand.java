package io.governor.bench.cli;

import io.governor.bench.app.Work;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Median;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.bench.server.Size;
import io.governor.testing.JavaProcess;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands of {@code governor.jar}, by the clock. */
@Command(
    name = "cli",
    description =
        "Times run, check, explain and replay, each in a new JVM, on a small and a large conf.")
public final class CliCommand implements Callable<Integer> {
  private static final int LINES_PER_CLIENT = 10;
  private static final String LIMITS =
      """
      limits.per-address { key = address, rate = "12/s", burst = 120 }
      limits.per-page { key = [address, path], rate = "5/min", algorithm = fixed-window }
      routes += { match = "/*", limits = [per-address, per-page] }
      """;

  @Option(names = "--rounds", description = "Runs for each figure, of which the median is shown.")
  private int rounds = 3;

  private final MarkdownTable table =
      new MarkdownTable(List.of("command", "small, ms", "large, ms"));

  @Override
  public Integer call() throws IOException {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    try (var folder = new TempFolder("cli")) {
      Path at = folder.path();
      for (Size size : Size.values()) {
        folder.write(size + ".conf", LIMITS + size.padding());
        AccessLog.write(at.resolve(size + ".log"), size, LINES_PER_CLIENT * size.clients);
      }
      row("`--version`", size -> nanosOf(at, "--version"));
      row("`check`", size -> nanosOf(at, "check", size + ".conf"));
      row("`explain`", size -> nanosOf(at, "explain", size + ".conf", "GET", "/aisle-7/42"));
      row("`replay`", size -> nanosOf(at, "replay", size + ".conf", size + ".log"));
      row("`run`, to the first answer", size -> nanosToServe(Contender.GOVERNOR, size));
      row("stock Tomcat, to the first answer", size -> nanosToServe(Contender.STOCK, size));
    }
    System.out.print(table);
    return 0;
  }

  private void row(String name, ToLongFunction<Size> nanos) {
    var row = new ArrayList<>(List.of(name));
    for (Size size : Size.values()) {
      double[] millis =
          DoubleStream.generate(() -> nanos.applyAsLong(size) / 1e6).limit(rounds).toArray();
      row.add(Target.figure(Median.of(millis)));
    }
    table.add(row);
  }

  private static long nanosOf(Path folder, String... command) {
    var arguments = new ArrayList<>(List.of("-jar", Project.launcherJar().toString()));
    arguments.addAll(List.of(command));
    long start = System.nanoTime();
    try (var process = JavaProcess.start(folder, Map.of(), arguments)) {
      if (process.awaitExit() != 0) {
        throw new IllegalStateException(process.output());
      }
      return System.nanoTime() - start;
    }
  }

  private static long nanosToServe(Contender contender, Size size) {
    String rules = LIMITS + size.padding();
    Setup setup = Setup.standard(Database.H2, 1, List.of()).withRules(pool -> rules);
    long start = System.nanoTime();
    try (var unused = RunningServer.start(contender, setup, Work.NONE)) {
      return System.nanoTime() - start;
    }
  }
}
