package io.governor.bench.overload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.bench.app.Usage;
import io.governor.bench.load.Result;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts one fresh server through one plan.
 *
 * @param keepAs the start of the names of the files that keep its log and status, or null for none
 */
record Trial(
    Contender contender, Setup setup, Plan plan, boolean checkRecovery, @Nullable Path keepAs) {
  private static final Pattern OUT_OF_MEMORY = Pattern.compile("OutOfMemoryError");

  /** A trial that gives only figures. */
  Trial(Contender contender, Setup setup, Plan plan) {
    this(contender, setup, plan, false, null);
  }

  Cell run() throws InterruptedException {
    try (var server = RunningServer.start(contender, setup, plan.calmWork)) {
      try {
        return measure(server);
      } finally {
        keep(".log", server.process().output());
      }
    }
  }

  private Cell measure(RunningServer server) throws InterruptedException {
    server.load().run(plan.warm, plan.calm(plan.warm));
    Usage before = server.set(plan.work);
    List<CompletableFuture<Void>> errands = startErrands(server);
    List<Result> results = server.load().run(plan.settle, plan.streams);
    errands.forEach(CompletableFuture::join);
    if (!server.process().isAlive()) {
      throw new IllegalStateException(contender + " died:\n" + server.process().output());
    }
    double poolNanos = (double) setup.pool() * plan.length().toNanos();
    double poolBusy =
        contender.isGovernor()
            ? server
                .trySet(plan.calmWork)
                .map(after -> after.since(before).heldNanos() / poolNanos)
                .orElse(Double.NaN)
            : Double.NaN;
    List<Target> recovery = checkRecovery ? recovery(server) : List.of();
    long outOfMemoryErrors = OUT_OF_MEMORY.matcher(server.process().output()).results().count();
    return new Cell(contender, results, poolBusy, outOfMemoryErrors, recovery);
  }

  private List<Target> recovery(RunningServer server) throws InterruptedException {
    try {
      return server.recoveryFromFault(plan.calmWork, plan::calm);
    } catch (UncheckedIOException e) {
      return List.of(new Target("the admin port", "silent", "answering", false));
    }
  }

  /** Starts what happens beside the load. */
  private List<CompletableFuture<Void>> startErrands(RunningServer server) {
    var errands = new ArrayList<CompletableFuture<Void>>();
    if (!plan.stall.isZero()) {
      errands.add(
          after(plan.settle.plusSeconds(1), () -> Catalogue.lock(setup.database(), plan.stall)));
    }
    if (keepAs != null && contender.isGovernor()) {
      errands.add(after(plan.length().minusMillis(500), () -> keepStatus(server)));
    }
    return errands;
  }

  private void keepStatus(RunningServer server) {
    try {
      keep(".status.json", server.status());
    } catch (UncheckedIOException e) {
      // A server that has run out of heap may not answer, and its figures are still wanted.
      System.err.println(contender + ": " + e.getMessage());
    }
  }

  private void keep(String suffix, String text) {
    if (keepAs != null) {
      try {
        Files.writeString(Path.of(keepAs + suffix), text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static CompletableFuture<Void> after(Duration delay, Runnable errand) {
    return CompletableFuture.runAsync(
        errand, CompletableFuture.delayedExecutor(delay.toMillis(), MILLISECONDS));
  }
}
