package io.governor.admin;

import io.governor.core.cache.OrdinaryHeaders;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.http.Request;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices a trusted proxy that does not tell its clients' addresses as the conf expects.
 * Thread-safe.
 */
final class UnreadableAddress {
  private static final int OFTEN = 5;

  private int times;
  private @Nullable String notice;

  void inspect(Request request, Client client, Clients clients) {
    if (!client.proxied() || !clients.trustedProxies().contains(client.address())) {
      return;
    }
    String header = clients.addressHeader();
    if (clients.isUnreadable(request)) {
      note(
          ("The proxy %s sends %s with something that is no address, so its clients all count as one."
                  + " Check the proxy, and clients.address-header.")
              .formatted(client.address(), header));
    } else if (request.header(header)
        == null) { // A proxy's own health checks have no such header at all.
      OrdinaryHeaders.ADDRESSES.stream()
          .filter(other -> request.header(other) != null)
          .findFirst()
          .ifPresent(
              other ->
                  note(
                      ("The proxy %s sends no %s, so its clients all count as one. If it is the"
                              + " proxy that sets %s, write: clients.address-header = %<s")
                          .formatted(client.address(), header, other)));
    }
  }

  synchronized Optional<String> notice() {
    return Optional.ofNullable(notice);
  }

  private synchronized void note(String text) {
    if (notice == null && ++times == OFTEN) {
      notice = text;
    }
  }
}
