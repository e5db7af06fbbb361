package io.governor.server.inspect;

import io.governor.server.inspect.LogParser.Parsed;
import io.governor.server.inspect.LogParser.Unreadable;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One open log. A dash for its path stands for standard input. */
final class LogFile implements Closeable {
  private final String place;
  private final Path path;
  private final LogParser parser;
  private final InputStream bytes;
  private @Nullable Lines lines;
  private long number;

  /**
   * Opens the log.
   *
   * @param named whether an unreadable line's reason names the file
   * @param progress is told of the bytes that are read
   */
  LogFile(Path path, boolean named, LogParser parser, LongConsumer progress) throws IOException {
    this.path = path;
    this.parser = parser;
    place = named ? " of " + path + " " : " ";
    var file =
        path.toString().equals("-")
            ? new FileInputStream(FileDescriptor.in)
            : new FileInputStream(path.toFile());
    bytes =
        new FilterInputStream(file) {
          @Override
          public int read(byte[] into, int offset, int most) throws IOException {
            int count = super.read(into, offset, most);
            progress.accept(Math.max(0, count));
            return count;
          }
        };
  }

  /** The next line that is not blank, or null at the end. */
  @Nullable Parsed next() throws IOException {
    for (String line; (line = nextLine()) != null; ) {
      number++;
      if (line.length() > Lines.LONGEST) {
        return placed(new Unreadable("is longer than " + Lines.LONGEST + " characters", false));
      }
      String text = (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
      if (!text.isEmpty()) {
        Parsed parsed = parser.parse(text);
        return parsed instanceof Unreadable unreadable ? placed(unreadable) : parsed;
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private @Nullable String nextLine() throws IOException {
    try {
      if (lines == null) {
        lines = new Lines(bytes);
      }
      return lines.next();
    } catch (EOFException e) {
      throw new IOException(path + " is a gzip file that has been cut short", e);
    }
  }

  private Unreadable placed(Unreadable line) {
    return new Unreadable("line " + number + place + line.why(), line.misfit());
  }
}
