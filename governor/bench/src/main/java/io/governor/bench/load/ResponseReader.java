package io.governor.bench.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the status and the end of each HTTP/1.1 response on a connection (RFC 9112, section 6.3),
 * however its bytes are split. It keeps only the start of the current line, so a response of any
 * size costs no memory.
 */
final class ResponseReader {
  private enum Part {
    STATUS_LINE,
    HEADERS,
    BODY,
    BODY_UNTIL_CLOSE,
    CHUNK_SIZE,
    CHUNK,
    TRAILERS,
    END
  }

  private static final long UNKNOWN = -1;

  // Lower case, without blanks: "content-length:12".
  private final byte[] line = new byte[128];
  private final byte[] lineAsSent = new byte[line.length];
  private int lineLength;
  private Part part = Part.END;
  private boolean headRequest;
  private int status;
  private long bytesLeft;
  private boolean chunked;
  private boolean closes;
  private long retryAfter;
  private @Nullable String setCookie;

  void expectAnswerTo(String method) {
    headRequest = method.equals("HEAD");
    part = Part.STATUS_LINE;
    retryAfter = 0;
    setCookie = null;
  }

  /** Takes the next bytes, and tells whether the response is now complete. */
  boolean read(byte[] bytes, int length) throws ProtocolException {
    int at = 0;
    while (at < length && part != Part.END && part != Part.BODY_UNTIL_CLOSE) {
      at = part == Part.BODY || part == Part.CHUNK ? skip(at, length) : readLine(bytes, at, length);
    }
    return part == Part.END;
  }

  /** Whether the end of the connection, coming now, completes the response. */
  boolean endsAtClose() {
    return part == Part.BODY_UNTIL_CLOSE;
  }

  int status() {
    return status;
  }

  /** In seconds; 0 if the response does not say. */
  long retryAfter() {
    return retryAfter;
  }

  /** The start of the last cookie that the response sets. */
  @Nullable String setCookie() {
    return setCookie;
  }

  boolean keepsConnection() {
    return !closes && !endsAtClose();
  }

  private int skip(int at, int length) {
    int skipped = (int) Math.min(bytesLeft, length - at);
    bytesLeft -= skipped;
    if (bytesLeft == 0) {
      part = part == Part.BODY ? Part.END : Part.CHUNK_SIZE;
    }
    return at + skipped;
  }

  private int readLine(byte[] bytes, int from, int length) throws ProtocolException {
    for (int at = from; at < length; at++) {
      byte next = bytes[at];
      if (next == '\n') {
        endLine();
        lineLength = 0;
        return at + 1;
      }
      if (next > ' ' && lineLength < line.length) {
        lineAsSent[lineLength] = next;
        line[lineLength++] = (byte) Character.toLowerCase(next);
      }
    }
    return length;
  }

  private void endLine() throws ProtocolException {
    switch (part) {
      case STATUS_LINE -> readStatus();
      case HEADERS -> readHeader();
      case CHUNK_SIZE -> {
        long size = number(0, lineLength, 16);
        bytesLeft = size + "\r\n".length();
        part = size == 0 ? Part.TRAILERS : Part.CHUNK;
      }
      default -> part = lineLength == 0 ? Part.END : Part.TRAILERS;
    }
  }

  private void readStatus() throws ProtocolException {
    if (!startsWith("http/1.")) {
      throw new ProtocolException("not an HTTP/1 response");
    }
    int from = "http/1.1".length();
    status = (int) number(from, Math.min(lineLength, from + 3), 10);
    bytesLeft = UNKNOWN;
    chunked = false;
    closes = startsWith("http/1.0");
    part = Part.HEADERS;
  }

  private void readHeader() throws ProtocolException {
    if (lineLength == 0) {
      part = partAfterHeaders();
    } else if (startsWith("content-length:")) {
      bytesLeft = number("content-length:".length(), lineLength, 10);
    } else if (startsWith("retry-after:") && Character.isDigit(line["retry-after:".length()])) {
      retryAfter = number("retry-after:".length(), lineLength, 10);
    } else if (startsWith("set-cookie:")) {
      int from = "set-cookie:".length();
      setCookie = new String(lineAsSent, from, lineLength - from, US_ASCII);
    } else {
      chunked |= startsWith("transfer-encoding:chunked");
      closes |= startsWith("connection:close");
    }
  }

  private Part partAfterHeaders() {
    if (status < 200) {
      return Part.STATUS_LINE;
    }
    if (headRequest || status == 204 || status == 304) {
      return Part.END;
    }
    if (chunked) {
      return Part.CHUNK_SIZE;
    }
    if (bytesLeft == UNKNOWN) {
      return Part.BODY_UNTIL_CLOSE;
    }
    return bytesLeft == 0 ? Part.END : Part.BODY;
  }

  private boolean startsWith(String prefix) {
    int same = 0;
    while (same < Math.min(lineLength, prefix.length()) && line[same] == prefix.charAt(same)) {
      same++;
    }
    return same == prefix.length();
  }

  private long number(int from, int to, int radix) throws ProtocolException {
    long value = 0;
    int at = from;
    for (; at < to && Character.digit(line[at], radix) >= 0; at++) {
      value = value * radix + Character.digit(line[at], radix);
    }
    if (at == from || at - from > 15) {
      throw new ProtocolException("a bad number in the response");
    }
    return value;
  }
}
