package io.governor.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A process that ends when it is closed, and at the latest with this JVM. Its standard output and
 * error are captured together. Every wait gives up after two minutes, and shows that output.
 */
public sealed class ChildProcess implements AutoCloseable permits JavaProcess {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String name;
  private final String finalSignal;
  private final Process process;
  private final Output output;
  private final Watchdog watchdog;
  private List<String> frozen = List.of();
  private @Nullable Watchdog thawer;

  public ChildProcess(ProcessBuilder builder) {
    this(builder, "KILL");
  }

  /** The final signal must end the program at once, with any children of its own. */
  ChildProcess(ProcessBuilder builder, String finalSignal) {
    this.name = String.join(" ", builder.command());
    this.finalSignal = finalSignal;
    try {
      process = builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    output = new Output(process.getInputStream());
    watchdog = new Watchdog("kill -s \"$1\" \"$2\"", List.of(finalSignal, "" + process.pid()));
    // Once the process has gone, its id may become somebody else's.
    var unused = process.onExit().thenRun(watchdog::dismiss);
  }

  /** Runs a command to its end and gives its output. Throws unless it exits with 0. */
  public static String run(List<String> command) {
    try (var child = new ChildProcess(new ProcessBuilder(command))) {
      if (child.awaitExit() != 0) {
        throw child.failure("exited with " + child.awaitExit());
      }
      return child.output();
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String output() {
    return output.text();
  }

  /** The user and system time that the process has used, to about 10 ms. */
  public Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow(() -> failure("is not running"));
  }

  /** Waits until the output so far holds a match, and gives the first. */
  public MatchResult awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex, Pattern.MULTILINE);
    awaitWhileAlive("print " + regex, () -> pattern.matcher(output()).find());
    return pattern.matcher(output()).results().findFirst().orElseThrow();
  }

  /** Waits until something accepts connections on this loopback port. */
  public void awaitPort(int port) {
    awaitWhileAlive("open port " + port, () -> Ports.isOpen(port));
  }

  /** Waits for a condition that the process should bring about. Throws as soon as it exits. */
  public void awaitWhileAlive(String goal, BooleanSupplier reached) {
    await(
        goal,
        () -> {
          boolean ended = hasEnded();
          boolean done = reached.getAsBoolean();
          if (ended && !done) {
            throw failure("exited with " + process.exitValue() + " and did not " + goal);
          }
          return done;
        });
  }

  /** Waits for the process to end by itself, and gives its exit code. */
  public int awaitExit() {
    await("exit", this::hasEnded);
    return process.exitValue();
  }

  /** Sends a signal, such as {@code TERM}, and does not wait. */
  public void signal(String signal) {
    if (process.isAlive()) {
      send(signal, List.of("" + process.pid()));
    }
  }

  /** Sends SIGTERM, waits for the end and gives the exit code. */
  public int terminate() {
    signal("TERM");
    thaw();
    return awaitExit();
  }

  /** Ends the process with no chance to tidy up, and waits until it has gone. */
  public void kill() {
    signal(finalSignal);
    thaw();
    await("exit", () -> !process.isAlive());
  }

  /** Suspends the process and its children: their sockets stay open, and nothing answers. */
  public void freeze() {
    thaw();
    // The parent goes first, or it could start a child that the list below misses.
    signal("STOP");
    frozen =
        Stream.concat(process.descendants(), Stream.of(process.toHandle()))
            .map(handle -> "" + handle.pid())
            .toList();
    thawer = new Watchdog("kill -s CONT \"$@\"", frozen);
    send("STOP", frozen);
  }

  public void thaw() {
    if (thawer != null) {
      send("CONT", frozen);
      thawer.dismiss();
      thawer = null;
    }
  }

  @Override
  public void close() {
    kill();
  }

  private boolean hasEnded() {
    return !process.isAlive() && output.isComplete();
  }

  private static void send(String signal, List<String> pids) {
    // A process may end just before its signal; that is no failure.
    run(List.of("sh", "-c", "kill -s " + signal + " " + String.join(" ", pids) + " || true"));
  }

  private void await(String goal, BooleanSupplier reached) {
    long start = System.nanoTime();
    for (int pauseMillis = 1; !reached.getAsBoolean(); pauseMillis++) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw failure("did not " + goal + " in " + PATIENCE.toSeconds() + " s");
      }
      try {
        Thread.sleep(Math.min(pauseMillis, 25));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("interrupted while waiting for " + name, e);
      }
    }
  }

  private IllegalStateException failure(String what) {
    return new IllegalStateException("`" + name + "` " + what + ". Its output:\n" + output());
  }
}
