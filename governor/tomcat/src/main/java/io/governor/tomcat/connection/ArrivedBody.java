package io.governor.tomcat.connection;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.coyote.Request;
import org.apache.coyote.http11.Http11InputBuffer;

/**
 * As much of an HTTP/1.1 request's body as has come, before anybody has read any.
 *
 * @param missingBytes how many the socket has yet to give; very many if that is not known
 * @param isWhole whether reading all of it will never have to wait
 * @param fillsBuffer whether no more can come until some is read
 */
record ArrivedBody(long missingBytes, boolean isWhole, boolean fillsBuffer) {
  private static final long UNKNOWN = Long.MAX_VALUE / 2;

  /** Moves what has come into the buffer that Tomcat reads the body from. Never blocks. */
  static ArrivedBody gather(Request request, GovernedSocket socket) throws IOException {
    ByteBuffer buffer = ((Http11InputBuffer) request.getInputBuffer()).getByteBuffer();
    long length = request.getContentLengthLong();
    while (!isWhole(buffer, length) && buffer.limit() < buffer.capacity()) {
      int room = buffer.capacity() - buffer.limit();
      int read = socket.read(false, buffer.array(), buffer.arrayOffset() + buffer.limit(), room);
      if (read < 0) {
        throw new EOFException("the body was cut short");
      }
      if (read == 0) {
        break;
      }
      buffer.limit(buffer.limit() + read);
    }
    long missing = length < 0 ? UNKNOWN : Math.min(UNKNOWN, length - buffer.remaining());
    boolean full = buffer.limit() == buffer.capacity();
    boolean whole = isWhole(buffer, length) || (full && missing <= unread(socket));
    return new ArrivedBody(missing, whole, full);
  }

  /** Whether these bytes hold a chunked body to its end. Tomcat judges whether it is well made. */
  static boolean holdsLastChunk(ByteBuffer bytes) {
    long at = bytes.position();
    for (long size = -1; size != 0; ) {
      int start = (int) at;
      size = 0;
      for (int digit; at < bytes.limit() && (digit = hexAt(bytes, (int) at)) >= 0; at++) {
        size = Math.min(Integer.MAX_VALUE, size * 16 + digit);
      }
      int next = afterLine(bytes, (int) at);
      if (at == start || next < 0) {
        return false;
      }
      at = Math.min(bytes.limit(), size == 0 ? next : next + size + 2);
    }
    for (int next; (next = afterLine(bytes, (int) at)) >= 0; at = next) {
      if (next - at == 2 && bytes.get((int) at) == '\r') { // The blank line after the trailers.
        return true;
      }
    }
    return false;
  }

  private static boolean isWhole(ByteBuffer buffer, long length) {
    return length < 0 ? holdsLastChunk(buffer) : buffer.remaining() >= length;
  }

  private static long unread(GovernedSocket socket) throws IOException {
    socket.getSocketBufferHandler().configureReadBufferForRead();
    return (long) socket.getSocketBufferHandler().getReadBuffer().remaining()
        + socket.unreadInKernel();
  }

  private static int hexAt(ByteBuffer bytes, int at) {
    return Character.digit(bytes.get(at), 16);
  }

  private static int afterLine(ByteBuffer bytes, int from) {
    for (int at = from; at < bytes.limit(); at++) {
      if (bytes.get(at) == '\n') {
        return at + 1;
      }
    }
    return -1;
  }
}
