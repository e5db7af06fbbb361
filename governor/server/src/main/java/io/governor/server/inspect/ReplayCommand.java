package io.governor.server.inspect;

import io.governor.core.policy.Policy;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code replay CONF ACCESS_LOG}. */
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

  @Parameters(index = "0", paramLabel = "CONF", description = "A conf file.")
  private Path conf;

  @Parameters(
      index = "1",
      paramLabel = "ACCESS_LOG",
      description = "In the common or combined format, plain or gzipped; - for standard input.")
  private Path log;

  @Override
  public Integer call() {
    if (top < 0) {
      throw new ParameterException(command.commandLine(), "--top cannot be negative");
    }
    Policy policy = Conf.read(ConfSource.file(conf), pools.sizes()).policy();
    var replay = new Replay(policy);
    LogReading reading;
    try {
      reading = read(replay);
    } catch (EOFException e) {
      return fail(log + " is a gzip file that has been cut short");
    } catch (IOException e) {
      return fail("Cannot read the log: " + e.getMessage());
    }
    if (replay.requests() == 0) {
      String why = reading.unreadable() == 0 ? "it is empty" : reading.firstProblem();
      return fail(log + " is not a UTF-8 log in the common or combined format: " + why);
    }
    Report.of(policy, replay, reading, top).forEach(command.commandLine().getOut()::println);
    return 0;
  }

  private LogReading read(Replay replay) throws IOException {
    boolean isStandardInput = log.toString().equals("-");
    try (var in =
        isStandardInput
            ? new FileInputStream(FileDescriptor.in)
            : new FileInputStream(log.toFile())) {
      long size = !isStandardInput && Files.isRegularFile(log) ? Files.size(log) : 0;
      return LogReading.play(new Lines(in), replay, line -> showProgress(progress(line, in, size)));
    } finally {
      showProgress("");
    }
  }

  private static String progress(long lines, FileInputStream in, long size) {
    try {
      String share = size == 0 ? "" : ", " + 100 * in.getChannel().position() / size + "%";
      return String.format(Locale.ROOT, "%,d lines%s", lines, share);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
