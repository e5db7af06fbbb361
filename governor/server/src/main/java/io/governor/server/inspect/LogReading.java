package io.governor.server.inspect;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import io.governor.server.inspect.LogParser.LoggedRequest;
import io.governor.server.inspect.LogParser.Parsed;
import io.governor.server.inspect.LogParser.Unreadable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Plays the logs, and tells how the reading of them went. */
final class LogReading {
  private static final int LINES_BETWEEN_REPORTS = 100_000;
  private static final int BATCH_CHARACTERS = 256 << 10;

  final Timeline timeline;

  private final Consumer<LoggedRequest> watcher;
  private long unreadable;
  private long misfits;
  private String firstProblem = "";

  /** The watcher is shown every request as it is read, one at a time, on the reading thread. */
  LogReading(Replay replay, Consumer<LoggedRequest> watcher) {
    this.watcher = watcher;
    timeline = new Timeline(replay::play);
  }

  /** Plays every request, and now and then tells how many lines it has read. */
  void play(MergedLogs logs, LongConsumer progress) throws IOException {
    long lines = 0;
    // A second thread reads the next batch while this one is played.
    var next = supplyAsync(() -> batch(logs));
    for (List<Parsed> batch = join(next); !batch.isEmpty(); batch = join(next)) {
      next = supplyAsync(() -> batch(logs));
      for (Parsed parsed : batch) {
        if (++lines % LINES_BETWEEN_REPORTS == 0) {
          progress.accept(lines);
        }
        if (parsed instanceof LoggedRequest logged) {

          timeline.add(logged);
        } else {
          count((Unreadable) parsed);
        }
      }
    }
    timeline.finish();
  }

  long unreadable() {
    return unreadable;
  }

  /** The unreadable lines that do not fit the format. */
  long misfits() {
    return misfits;
  }

  /** What is wrong with the first misfit, or else with the first unreadable line, if any. */
  String firstProblem() {
    return firstProblem;
  }

  private void count(Unreadable line) {
    if (unreadable == 0 || (line.misfit() && misfits == 0)) {
      firstProblem = line.why();
    }
    unreadable++;
    misfits += line.misfit() ? 1 : 0;
  }

  private List<Parsed> batch(MergedLogs logs) {
    var batch = new ArrayList<Parsed>();
    int characters = 0;
    try {
      for (Parsed line; characters < BATCH_CHARACTERS && (line = logs.next()) != null; ) {
        characters +=
            line instanceof LoggedRequest logged
                ? logged.length()
                : ((Unreadable) line).why().length();
        if (line instanceof LoggedRequest request) {
          watcher.accept(request);
        }
        batch.add(line);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return batch;
  }

  private static List<Parsed> join(CompletableFuture<List<Parsed>> batch) throws IOException {
    try {
      return batch.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException failure) {
        throw failure.getCause();
      }
      throw e;
    }
  }
}
