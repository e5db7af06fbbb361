package io.governor.admin;

import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.http.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices a proxy that the conf has left out, behind which all clients count as one. It takes a
 * peer on a private network that speaks for many addresses. Thread-safe.
 */
final class UntrustedProxy {
  private static final int MANY_CLIENTS = 8;
  private static final int MOST_PEERS = 64;

  private final Map<Address, Set<Address>> clientsByPeer = new HashMap<>();
  private volatile @Nullable Address found;

  void inspect(Request request, Client client) {
    if (found != null || client.proxied()) {
      return;
    }
    List<String> lines = request.headers("X-Forwarded-For");
    if (lines.isEmpty() || !client.address().isLocal()) {
      return;
    }
    String last = lines.get(lines.size() - 1);
    Address behind = Address.parse(last.substring(last.lastIndexOf(',') + 1).strip());
    if (behind != null) {
      note(client.address(), behind);
    }
  }

  /** The first such proxy, if there has been one. */
  @Nullable Address found() {
    return found;
  }

  static String advice(Address proxy) {
    return ("%s sends X-Forwarded-For for many clients, but is not trusted, so they all count as"
            + " one. If it is your proxy, add: clients.trusted-proxies += \"%<s\"")
        .formatted(proxy);
  }

  private synchronized void note(Address peer, Address behind) {
    if (clientsByPeer.size() == MOST_PEERS) {
      clientsByPeer.clear();
    }
    Set<Address> clients = clientsByPeer.computeIfAbsent(peer, first -> new HashSet<>());
    if (clients.add(behind) && clients.size() == MANY_CLIENTS && found == null) {
      found = peer;
    }
  }
}
