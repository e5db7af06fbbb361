package io.governor.server.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a text, plain or gzipped. Unlike the JDK's reader, it holds no endless line. */
final class Lines {
  /** Of a longer line, only one character more than this is kept. */
  static final int LONGEST = 64 << 10;

  private final char[] buffer = new char[LONGEST];
  private final StringBuilder line = new StringBuilder();
  private final Reader reader;
  private int at;
  private int filled;
  private char ending;

  /** The caller closes the stream. */
  Lines(InputStream bytes) throws IOException {
    var in = new BufferedInputStream(bytes, LONGEST);
    in.mark(2);
    boolean gzipped = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    in.reset();
    reader = new InputStreamReader(gzipped ? new GZIPInputStream(in, LONGEST) : in, UTF_8);
  }

  /** The next line without its ending, or null at the end of the text. */
  @Nullable String next() throws IOException {
    line.setLength(0);
    while (at < filled || fill()) {
      int start = at;
      while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      line.append(buffer, start, Math.min(at - start, LONGEST + 1 - line.length()));
      if (at < filled) {
        boolean secondHalfOfCrLf = line.isEmpty() && ending == '\r' && buffer[at] == '\n';
        ending = buffer[at++];
        if (!secondHalfOfCrLf) {
          return line.toString();
        }
      }
    }
    return line.isEmpty() ? null : line.toString();
  }

  private boolean fill() throws IOException {
    at = 0;
    filled = reader.read(buffer);
    return filled > 0;
  }
}
