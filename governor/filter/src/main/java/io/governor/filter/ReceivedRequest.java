package io.governor.filter;

import io.governor.core.client.Address;
import io.governor.core.client.Clients;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request as a trusted proxy sent it, before the container put the client's address in the
 * proxy's place. Without this, nothing else that the proxy says would be believed.
 */
final class ReceivedRequest extends HttpServletRequestWrapper {
  private static final String SET_BY_TOMCATS_VALVE = "org.apache.tomcat.request.forwarded";

  private final String proxy;
  private final KnownContainer container;

  private ReceivedRequest(HttpServletRequest request, String proxy, KnownContainer container) {
    super(request);
    this.proxy = proxy;
    this.container = container;
  }

  /** Null unless the container has hidden a proxy that the conf trusts. */
  static @Nullable ReceivedRequest behind(HttpServletRequest request, Clients clients) {
    boolean forwarded =
        request.getHeader(clients.addressHeader()) != null
            || request.getAttribute(SET_BY_TOMCATS_VALVE) != null;
    KnownContainer container = forwarded ? KnownContainer.of(request).orElse(null) : null;
    String peer = container == null ? null : container.peerOf(request).orElse(null);
    if (container == null || peer == null || peer.equals(request.getRemoteAddr())) {
      return null;
    }
    Address proxy = Address.parse(peer);
    return proxy != null
            && clients.trustedProxies().contains(proxy)
            && !proxy.equals(Address.parse(request.getRemoteAddr()))
        ? new ReceivedRequest(request, peer, container)
        : null;
  }

  @Override
  public String getRemoteAddr() {
    return proxy;
  }

  /** Tomcat's valve takes the client off the end of this header. */
  @Override
  public Enumeration<String> getHeaders(String name) {
    if (container != KnownContainer.TOMCAT || !name.equalsIgnoreCase("X-Forwarded-For")) {
      return super.getHeaders(name);
    }
    List<String> lines = Collections.list(super.getHeaders(name));
    lines.add(super.getRemoteAddr());
    return Collections.enumeration(lines);
  }
}
