package io.governor.bench.cost;

import io.governor.testing.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The processor time that a JVM has used, without that of its JIT compilers, whose work ends once
 * the server is warm. Linux counts this for each thread in nanoseconds. On other systems it is the
 * whole process's time, which moves in steps of 10 ms.
 */
final class ThreadTimes implements Supplier<Duration> {
  private final ChildProcess process;

  /** A thread that has ended keeps its last reading. */
  private final Map<Path, Long> nanosByThread = new HashMap<>();

  ThreadTimes(ChildProcess process) {
    this.process = process;
  }

  @Override
  public Duration get() {
    Path folder = Path.of("/proc/" + process.pid());
    if (!Files.exists(folder.resolve("schedstat"))) {
      return process.processorTime();
    }
    try (Stream<Path> threads = Files.list(folder.resolve("task"))) {
      threads.forEach(this::read);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Duration.ofNanos(nanosByThread.values().stream().mapToLong(Long::longValue).sum());
  }

  private void read(Path thread) {
    try {
      if (!Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
        String figures = Files.readString(thread.resolve("schedstat"));
        nanosByThread.put(thread, Long.parseLong(figures.substring(0, figures.indexOf(' '))));
      }
    } catch (IOException ended) {
      // The thread has ended since it was listed.
    }
  }
}
