package io.governor.server.inspect;

import io.governor.server.inspect.LogParser.Unreadable;
import io.governor.server.inspect.LogParser.Visit;
import java.io.IOException;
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

  /** Plays every request of the log, and now and then tells the number of the line it is at. */
  static LogReading play(Lines lines, Replay replay, LongConsumer progress) throws IOException {
    var parser = new LogParser();
    var timeline = new Timeline(replay::play);
    long number = 0;
    long unreadable = 0;
    long late = 0;
    String firstProblem = "";
    for (String line; (line = lines.next()) != null; ) {
      if (++number % LINES_BETWEEN_REPORTS == 0) {
        progress.accept(number);
      }
      LogParser.Parsed parsed = parser.parse(line);
      if (parsed instanceof Visit visit) {
        late += timeline.add(visit) ? 0 : 1;
      } else if (!line.replace("\uFEFF", "").isBlank() && ++unreadable == 1) {
        firstProblem = "line " + number + " " + ((Unreadable) parsed).why();
      }
    }
    timeline.finish();
    return new LogReading(
        unreadable, firstProblem, late, timeline.firstSecond(), timeline.lastSecond());
  }
}
