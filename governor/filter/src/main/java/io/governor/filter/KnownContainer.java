package io.governor.filter;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Asks a container what the servlet API does not tell. Its classes are hidden from an application,
 * so each question is a chain of getters from its request. A broken chain gives no answer.
 */
enum KnownContainer {
  TOMCAT("org.apache.catalina.", "request.getPeerAddr()"),
  JETTY(
      "org.eclipse.jetty.",
      "getRequest().getConnectionMetaData().getConnection().getEndPoint().getRemoteSocketAddress()");

  private final String packagePrefix;
  private final String wayToPeer;

  KnownContainer(String packagePrefix, String wayToPeer) {
    this.packagePrefix = packagePrefix;
    this.wayToPeer = wayToPeer;
  }

  static Optional<KnownContainer> of(ServletRequest request) {
    String type = unwrap(request).getClass().getName();
    return Stream.of(values()).filter(known -> type.startsWith(known.packagePrefix)).findFirst();
  }

  /** The other end of the socket, whatever the container has made of a proxy's headers. */
  Optional<String> peerOf(ServletRequest request) {
    return follow(wayToPeer, request)
        .map(
            peer ->
                peer instanceof InetSocketAddress socket
                    ? socket.getAddress().getHostAddress()
                    : peer.toString());
  }

  private static Optional<Object> follow(String way, ServletRequest request) {
    Optional<Object> reached = Optional.of(unwrap(request));
    for (String member : way.split("\\.", -1)) {
      reached = reached.flatMap(owner -> read(owner, member));
    }
    return reached;
  }

  private static Optional<Object> read(Object owner, String member) {
    try {
      if (member.endsWith("()")) {
        var getter = owner.getClass().getMethod(member.substring(0, member.length() - 2));
        getter.setAccessible(true);
        return Optional.ofNullable(getter.invoke(owner));
      }
      Field field = owner.getClass().getDeclaredField(member);
      field.setAccessible(true);
      return Optional.ofNullable(field.get(owner));
    } catch (ReflectiveOperationException | RuntimeException e) {
      return Optional.empty();
    }
  }

  private static ServletRequest unwrap(ServletRequest request) {
    return request instanceof ServletRequestWrapper wrapper
        ? unwrap(wrapper.getRequest())
        : request;
  }
}
