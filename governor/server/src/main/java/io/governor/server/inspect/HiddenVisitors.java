package io.governor.server.inspect;

import io.governor.core.client.Address;
import io.governor.core.client.Clients;
import io.governor.core.conf.Words;
import io.governor.server.inspect.Field.Kind;
import io.governor.server.inspect.LogParser.LoggedRequest;
import io.governor.server.inspect.LogParser.OtherAddress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Notices that a replay takes proxies for visitors. The sign is a field that names another address
 * in most lines, and more different ones than there are clients in those lines.
 */
final class HiddenVisitors {
  private static final int MOST_FIELDS = 16;
  private static final int MOST_ADDRESSES = 10_000;
  private static final int LONGEST_NAME = 64;

  /** The requests in which one field differs from the client. */
  private static final class Tally {
    final Set<Address> clients = new HashSet<>();
    final Set<Address> named = new HashSet<>();
    final Address firstClient;
    long requests;

    Tally(Address firstClient) {
      this.firstClient = firstClient;
    }
  }

  private final Map<Field, Tally> tallies = new LinkedHashMap<>();
  private final Clients clients;
  private long requests;
  private long fromProxies;

  HiddenVisitors(Clients clients) {
    this.clients = clients;
  }

  void see(LoggedRequest logged) {
    requests++;
    Address client = clients.identify(logged.request()).address();
    fromProxies += clients.trustedProxies().contains(client) ? 1 : 0;
    for (OtherAddress other : logged.others()) {
      if (other.address().equals(client)
          || (tallies.size() == MOST_FIELDS && !tallies.containsKey(other.field()))) {
        continue;
      }
      Tally tally = tallies.computeIfAbsent(other.field(), field -> new Tally(client));
      tally.requests++;
      if (tally.named.size() < MOST_ADDRESSES && tally.clients.size() < MOST_ADDRESSES) {
        tally.clients.add(client);
        tally.named.add(other.address());
      }
    }
  }

  /** Whether most requests count as a trusted proxy's own, for want of the header that it sets. */
  boolean areMostlyProxies() {
    return 2 * fromProxies > requests;
  }

  /** Why the replay's clients are not the log's visitors, and what would cure it. */
  Optional<String> problem() {
    return tallies.entrySet().stream()
        .filter(each -> 2 * each.getValue().requests > requests)
        .filter(each -> each.getValue().named.size() > each.getValue().clients.size())
        .findFirst()
        .map(each -> describe(each.getKey(), each.getValue()));
  }

  private String describe(Field field, Tally tally) {
    String header = clients.addressHeader();
    String name = Words.printable(field.name(), LONGEST_NAME);
    String variable = "$http_" + header.toLowerCase(Locale.ROOT).replace('-', '_');
    String cure =
        field.kind() == Kind.HEADER && name.equalsIgnoreCase(header)
            ? "If those are proxies, list them in clients.trusted-proxies. If the header is forged, give a --format that calls its field $ignored or %l."
            : "Governor reads %s (clients.address-header) from clients.trusted-proxies. If that is what the field holds, give a --format that calls it %s or %%{%s}i."
                .formatted(header, variable, header);
    return "The log seems to hide its visitors: %s holds %d addresses, whose requests would count as %d, such as %s. %s"
        .formatted(name, tally.named.size(), tally.clients.size(), tally.firstClient, cure);
  }
}
