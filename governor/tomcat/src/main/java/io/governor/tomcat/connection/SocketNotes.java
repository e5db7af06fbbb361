package io.governor.tomcat.connection;

import static java.util.Objects.requireNonNull;

import org.apache.coyote.Request;
import org.apache.tomcat.util.net.SocketWrapperBase;

/** Keeps a coyote request's connection in its notes, in slots that Tomcat leaves free. */
public final class SocketNotes {
  private static final int HTTP1_SOCKET = 20;
  private static final int HTTP2_SOCKET = 21;

  private SocketNotes() {}

  public static void setHttp1Socket(Request request, SocketWrapperBase<?> socket) {
    request.setNote(HTTP1_SOCKET, socket);
  }

  static void setHttp2Socket(Request request, SocketWrapperBase<?> socket) {
    request.setNote(HTTP2_SOCKET, socket);
  }

  public static boolean isHttp1(Request request) {
    return request.getNote(HTTP1_SOCKET) != null;
  }

  /** The connection that a request came on, in any version of HTTP. */
  public static GovernedSocket socketOf(Request request) {
    return (GovernedSocket)
        requireNonNull(request.getNote(isHttp1(request) ? HTTP1_SOCKET : HTTP2_SOCKET));
  }
}
