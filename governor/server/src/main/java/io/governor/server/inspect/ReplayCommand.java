package io.governor.server.inspect;

import io.governor.core.policy.Policy;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code replay CONF ACCESS_LOG...}. */
@Command(name = "replay", description = "Tells whom the limits would have refused.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class ReplayCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private OwnPools pools;

  @Option(
      names = "--top",
      paramLabel = "N",
      defaultValue = "10",
      description = "How many refused clients to name for each rule. Default: ${DEFAULT-VALUE}")
  private int top;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "nginx's log_format, Apache's LogFormat or Tomcat's pattern. Not needed for the common"
              + " and combined formats, JSON with usual keys, or AWS's load balancer.")
  private @Nullable String format;

  @Parameters(index = "0", paramLabel = "CONF", description = "A conf file.")
  private Path conf;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "ACCESS_LOG",
      description = "Plain or gzipped, in any order; - for standard input.")
  private List<Path> logs;

  @Override
  public Integer call() {
    if (top < 0) {
      throw new ParameterException(command.commandLine(), "--top cannot be negative");
    }
    LogParser parser;
    try {
      parser = format == null ? LogFormats.usual() : LogFormats.of(format);
    } catch (IllegalArgumentException e) {
      return fail("--format cannot be used: " + e.getMessage());
    }
    try {
      return replay(Conf.read(ConfSource.file(conf), pools.sizes()).policy(), parser);
    } catch (IOException e) {
      return fail("Cannot read the log: " + e.getMessage());
    }
  }

  private int replay(Policy policy, LogParser parser) throws IOException {
    var replay = new Replay(policy);
    var gaps = new MissingFields(policy);
    var hidden = new HiddenVisitors(policy.clients());
    var reading =
        new LogReading(
            replay,
            logged -> {
              gaps.see(logged.request());
              hidden.see(logged);
            });
    try (var merged = new MergedLogs(logs.stream().distinct().toList(), parser)) {
      reading.play(
          merged,
          lines -> showProgress(String.format(Locale.ROOT, "%,d lines%s", lines, merged.share())));
    } finally {
      showProgress("");
    }
    Optional<String> problem = misreading(replay, reading).or(hidden::problem);
    if (problem.isPresent()) {
      return fail(problem.get());
    }
    Report.of(policy, replay, reading, gaps, hidden.areMostlyProxies(), top)
        .forEach(command.commandLine().getOut()::println);
    return 0;
  }

  /** A report on the lesser part of a log would mislead. */
  private Optional<String> misreading(Replay replay, LogReading reading) {
    if (replay.requests() > 0 && replay.requests() >= reading.misfits()) {
      return Optional.empty();
    }
    if (reading.unreadable() == 0) {
      return Optional.of("Cannot read the log: it is empty");
    }
    return Optional.of(
        "Cannot read %d of the log's lines: %s. It must be UTF-8, and %s."
            .formatted(
                reading.unreadable(),
                reading.firstProblem(),
                format == null
                    ? "any but the usual formats must be given with --format"
                    : "--format must be the one that wrote it"));
  }

  /** Overwrites the last line of a terminal. Into a file or a pipe it writes nothing. */
  @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to tell.
  private void showProgress(String text) {
    if (System.console() != null) {
      PrintWriter err = command.commandLine().getErr();
      err.printf("\r%-30s\r", text).flush();
    }
  }

  private int fail(String problem) {
    command.commandLine().getErr().println(problem);
    return 1;
  }
}
