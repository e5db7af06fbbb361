package io.governor.server.inspect;

import static java.util.Comparator.comparingLong;

import io.governor.server.inspect.LogParser.LoggedRequest;
import io.governor.server.inspect.LogParser.Parsed;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Several logs as one, in the order of their times. A file stays closed until its first request is
 * due, so a day of a load balancer's five-minute files needs only a few open at once.
 */
final class MergedLogs implements Closeable {
  private static final int MOST_OPEN = 256;

  /** A log, and the line that it gives next. */
  private static final class Cursor {
    final Path path;
    long second;
    @Nullable LogFile file;
    @Nullable Parsed head;

    Cursor(Path path, long second) {
      this.path = path;
      this.second = second;
    }
  }

  private final PriorityQueue<Cursor> due = new PriorityQueue<>(comparingLong(log -> log.second));
  private final List<LogFile> open = new ArrayList<>();
  private final LongAdder bytesRead = new LongAdder();
  private final LogParser parser;
  private final boolean several;
  private long bytes;

  MergedLogs(List<Path> paths, LogParser parser) throws IOException {
    this.parser = parser;
    several = paths.size() > 1;
    for (Path path : paths) {
      // A pipe cannot be read twice, so it is opened first.
      boolean isFile = Files.isRegularFile(path);
      due.add(new Cursor(path, isFile && several ? firstSecond(path) : 0));
      bytes += isFile ? Files.size(path) : 0;
    }
  }

  /** The next line, or null when all logs have ended. */
  @Nullable Parsed next() throws IOException {
    for (Cursor log; (log = due.poll()) != null; ) {
      Parsed line = log.head;
      advance(log);
      if (line != null) {
        return line;
      }
    }
    return null;
  }

  /** How much has been read, or nothing if the size is not known. Thread-safe. */
  String share() {
    return bytes == 0 ? "" : ", " + Math.min(100, 100 * bytesRead.sum() / bytes) + "%";
  }

  @Override
  public void close() throws IOException {
    for (LogFile file : open) {
      file.close();
    }
  }

  private void advance(Cursor log) throws IOException {
    LogFile file = log.file;
    if (file == null) {
      if (open.size() == MOST_OPEN) {
        throw new IOException("more than " + MOST_OPEN + " logs cover the same moment");
      }
      file = new LogFile(log.path, several, parser, bytesRead::add);
      open.add(file);
      log.file = file;
    }
    log.head = file.next();
    if (log.head == null) {
      open.remove(file);
      file.close();
      return;
    }
    if (log.head instanceof LoggedRequest logged) {
      log.second = logged.time().second();
    }
    due.add(log);
  }

  private long firstSecond(Path path) throws IOException {
    try (var file = new LogFile(path, several, parser, count -> {})) {
      for (Parsed line; (line = file.next()) != null; ) {
        if (line instanceof LoggedRequest logged) {
          return logged.time().second();
        }
      }
      return 0;
    }
  }
}
