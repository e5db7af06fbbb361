package io.governor.tomcat;

import static java.util.Objects.requireNonNull;

import org.apache.coyote.Request;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/** What Governor keeps in the notes of a coyote request, in slots that Tomcat leaves free. */
final class Notes {
  private static final int HTTP1_SOCKET = 20;
  private static final int HTTP2_SOCKET = 21;
  private static final int REQUEST = 22;

  private Notes() {}

  static void setHttp1Socket(Request request, SocketWrapperBase<?> socket) {
    request.setNote(HTTP1_SOCKET, socket);
  }

  static void setHttp2Socket(Request request, SocketWrapperBase<?> socket) {
    request.setNote(HTTP2_SOCKET, socket);
  }

  static void setRequest(Request request, GovernedRequest governed) {
    request.setNote(REQUEST, governed);
  }

  static boolean isHttp1(Request request) {
    return request.getNote(HTTP1_SOCKET) != null;
  }

  /** The connection that a request came on, in any version of HTTP. */
  static GovernedSocket socketOf(Request request) {
    return (GovernedSocket)
        requireNonNull(request.getNote(isHttp1(request) ? HTTP1_SOCKET : HTTP2_SOCKET));
  }

  static @Nullable GovernedRequest requestOf(Request request) {
    return (GovernedRequest) request.getNote(REQUEST);
  }
}
