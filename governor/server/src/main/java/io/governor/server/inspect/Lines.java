package io.governor.server.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a text, plain or gzipped. Unlike the JDK's reader, it holds no endless line. */
final class Lines {
  /** Of a longer line, only one byte more than this is kept. */
  static final int LONGEST = 64 << 10;

  private final byte[] buffer = new byte[LONGEST];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final InputStream text;
  private int at;
  private int filled;
  private byte ending;

  /** The caller closes the stream. */
  Lines(InputStream bytes) throws IOException {
    var in = new BufferedInputStream(bytes, LONGEST);
    in.mark(2);
    boolean gzipped = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    in.reset();
    text = gzipped ? new GZIPInputStream(in, LONGEST) : in;
  }

  /** The next line without its ending, or null at the end of the text. */
  @Nullable String next() throws IOException {
    line.reset();
    while (at < filled || fill()) {
      int start = at;
      while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      line.write(buffer, start, Math.min(at - start, LONGEST + 1 - line.size()));
      if (at < filled) {
        boolean secondHalfOfCrLf = line.size() == 0 && ending == '\r' && buffer[at] == '\n';
        ending = buffer[at++];
        if (!secondHalfOfCrLf) {
          return line.toString(UTF_8);
        }
      }
    }
    return line.size() == 0 ? null : line.toString(UTF_8);
  }

  private boolean fill() throws IOException {
    at = 0;
    filled = text.read(buffer);
    return filled > 0;
  }
}
