package io.governor.server.inspect;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import io.governor.server.inspect.LogParser.Parsed;
import io.governor.server.inspect.LogParser.Unreadable;
import io.governor.server.inspect.LogParser.Visit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongConsumer;

/**
 * How the reading of a log went.
 *
 * @param firstProblem what is wrong with the first line that could not be read, if any
 * @param late the lines that were too far out of order to be played
 */
record LogReading(
    long unreadable, String firstProblem, long late, long firstSecond, long lastSecond) {
  private static final int LINES_BETWEEN_REPORTS = 100_000;
  private static final int BATCH_CHARACTERS = 256 << 10;
  private static final Unreadable BLANK = new Unreadable("is blank");

  /** Plays every request of the log, and now and then tells the number of the line it is at. */
  static LogReading play(Lines lines, Replay replay, LongConsumer progress) throws IOException {
    var parser = new LogParser(replay.headers());
    var timeline = new Timeline(replay::play);
    long number = 0;
    long unreadable = 0;
    long late = 0;
    String firstProblem = "";
    // A second thread reads the next batch while this one is played.
    var next = supplyAsync(() -> batch(lines, parser));
    for (List<Parsed> batch = join(next); !batch.isEmpty(); batch = join(next)) {
      next = supplyAsync(() -> batch(lines, parser));
      for (Parsed parsed : batch) {
        if (++number % LINES_BETWEEN_REPORTS == 0) {
          progress.accept(number);
        }
        if (parsed instanceof Visit visit) {
          late += timeline.add(visit) ? 0 : 1;
        } else if (!parsed.equals(BLANK) && ++unreadable == 1) {
          firstProblem = "line " + number + " " + ((Unreadable) parsed).why();
        }
      }
    }
    timeline.finish();
    return new LogReading(
        unreadable, firstProblem, late, timeline.firstSecond(), timeline.lastSecond());
  }

  private static List<Parsed> batch(Lines lines, LogParser parser) {
    var batch = new ArrayList<Parsed>();
    int characters = 0;
    try {
      for (String line; characters < BATCH_CHARACTERS && (line = lines.next()) != null; ) {
        characters += line.length() + 1;
        batch.add(line.isBlank() || line.equals("\uFEFF") ? BLANK : parser.parse(line));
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
