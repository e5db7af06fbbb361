package io.governor.admin;

import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.http.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices a proxy that the conf has left out, behind which all clients count as one. Such a proxy
 * forwards for many addresses, and is on a private network or brings most of what comes through the
 * trusted proxies. Thread-safe.
 */
final class UntrustedProxy {
  private static final int MANY_CLIENTS = 8;

  /** It starts afresh after so many requests, which also bounds its table. */
  private static final int ROUND = 256;

  private final Map<Address, List<Address>> claimsByClient = new HashMap<>();
  private int requests;
  private volatile @Nullable Address found;

  void inspect(Request request, Client client, Clients clients) {
    if (found == null && !clients.trustedProxies().contains(client.address())) {
      note(client, clients.claimedBy(client, request));
    }
  }

  Optional<String> notice() {
    return Optional.ofNullable(found)
        .map(
            proxy ->
                ("%s forwards requests for many clients, but is not trusted, so they all count as"
                        + " one. If it is your proxy, add: clients.trusted-proxies += \"%<s\"")
                    .formatted(proxy));
  }

  private synchronized void note(Client client, @Nullable Address claimed) {
    if (++requests > ROUND) {
      claimsByClient.clear();
      requests = 1;
    }
    if (claimed == null) {
      return;
    }
    List<Address> claims =
        claimsByClient.computeIfAbsent(client.address(), first -> new ArrayList<>());
    claims.add(claimed);
    // Anyone can forge the header, so the header alone must not make Governor recommend trusting a
    // client.
    boolean bringsMost =
        client.proxied() && claims.size() >= 2 * MANY_CLIENTS && claims.size() > requests / 2;
    if ((bringsMost || client.address().isLocal()) && Set.copyOf(claims).size() >= MANY_CLIENTS) {
      found = client.address();
    }
  }
}
