package io.governor.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Map;
import java.util.TreeMap;

/** One connection to loopback, for requests that a proper client would not send as they are. */
public final class RawConnection implements AutoCloseable {
  /** A response that declared its length. Header names take any case. */
  public record Response(int status, Map<String, String> headers, String body) {}

  private static final int PATIENCE_MILLIS = 30_000;

  private final Socket socket;
  private final InputStream in;

  public RawConnection(int port) throws IOException {
    this(port, "127.0.0.1");
  }

  /** Connects from another address of the loopback network, such as 127.0.0.2. */
  public RawConnection(int port, String from) throws IOException {
    this(port, from, new Socket());
  }

  /** The same, on a socket whose options are set. */
  public RawConnection(int port, String from, Socket unconnected) throws IOException {
    socket = unconnected;
    socket.bind(new InetSocketAddress(from, 0));
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.setSoTimeout(PATIENCE_MILLIS);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** Sends a request line such as {@code GET /a}, then these header lines. */
  public RawConnection request(String line, String... headers) throws IOException {
    String more = headers.length == 0 ? "" : String.join("\r\n", headers) + "\r\n";
    return write(line + " HTTP/1.1\r\nHost: localhost\r\n" + more + "\r\n");
  }

  public RawConnection write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  public Response read() throws IOException {
    Response head = readHead();
    int length = Integer.parseInt(head.headers().getOrDefault("Content-Length", "0"));
    return new Response(
        head.status(), head.headers(), new String(in.readNBytes(length), ISO_8859_1));
  }

  /** Reads and drops so many bytes, or throws. */
  public void skip(long bytes) throws IOException {
    in.skipNBytes(bytes);
  }

  public Response readHead() throws IOException {
    int status = Integer.parseInt(readLine().substring(9, 12));
    var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String[] parts = line.split(":", 2);
      headers.put(parts[0], parts[1].strip());
    }
    return new Response(status, headers, "");
  }

  /** Waits for the server's next move, and tells whether that was to close. */
  public boolean isClosedByServer() {
    try {
      return in.read() < 0;
    } catch (SocketTimeoutException stillOpen) {
      return false;
    } catch (IOException reset) {
      return true;
    }
  }

  /** Whether the server has closed by now. For a connection on which no answer is due. */
  public boolean hasBeenClosed() throws IOException {
    socket.setSoTimeout(1);
    boolean closed = isClosedByServer();
    socket.setSoTimeout(PATIENCE_MILLIS);
    return closed;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String readLine() throws IOException {
    var line = new StringBuilder();
    for (int c; (c = in.read()) != '\n'; line.append((char) c)) {
      if (c < 0) {
        throw new EOFException("closed after: " + line);
      }
    }
    return line.toString().strip();
  }
}
