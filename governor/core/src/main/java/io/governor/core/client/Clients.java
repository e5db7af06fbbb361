package io.governor.core.client;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.Header;
import io.governor.core.http.Request;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code clients} block: how to tell who sent a request, and whom to deny or spare. */
public record Clients(
    AddressSet trustedProxies,
    String addressHeader,
    AccountSource account,
    AddressSet unlimited,
    AddressSet deny,
    Origins origins) {

  private static final int MOST_HOPS = 8;
  private static final Pattern PORT = Pattern.compile(":\\d{1,5}$");

  /** The furthest address that can be believed, and the furthest entry that a proxy wrote. */
  private record Hop(Address address, String entry) {}

  public static Clients read(Setting setting) {
    Block block =
        setting.block(
            "trusted-proxies", "address-header", "account", "unlimited", "deny", "origins");
    var account =
        block
            .find("account")
            .map(s -> s.parse(AccountSource::parse))
            .orElse(AccountSource.PRINCIPAL);
    if (!account.isLate() && block.list("trusted-proxies").isEmpty()) {
      throw block
          .require("account")
          .mistake("anyone can send this header: list who sets it in clients.trusted-proxies");
    }
    return new Clients(
        AddressSet.of(block.list("trusted-proxies")),
        block.find("address-header").map(s -> s.parse(Header::token)).orElse("X-Forwarded-For"),
        account,
        AddressSet.of(block.list("unlimited")),
        AddressSet.of(block.list("deny")),
        Origins.read(block.list("origins")));
  }

  public Client identify(Request request) {
    Address peer = peerOf(request);
    if (!trustedProxies.contains(peer)) {
      return new Client(peer, null, false);
    }
    var client = new Client(behind(peer, request).address(), null, true);
    return account.isLate() ? client : client.signedInAs(request.header(account.name()));
  }

  /** Whether a trusted proxy reports HTTPS or plain HTTP; null if it reports neither. */
  public @Nullable Boolean reportedSecure(Request request) {
    String scheme =
        isForwarded()
            ? parameter(behind(peerOf(request), request).entry(), "proto=")
            : request.header("X-Forwarded-Proto");
    return scheme == null ? null : scheme.strip().regionMatches(true, 0, "https", 0, 5);
  }

  /** Whether a trusted proxy has sent the address header with an entry that is no address. */
  public boolean isUnreadable(Request request) {
    return !request.headers(addressHeader).isEmpty()
        && addressIn(behind(peerOf(request), request).entry()) == null;
  }

  /** For whom the client says that it forwards the request, as an unlisted proxy would. */
  public @Nullable Address claimedBy(Client client, Request request) {
    List<String> entries =
        request.headers(isForwarded() ? addressHeader : "X-Forwarded-For").stream()
            .flatMap(line -> Stream.of(line.split(",")))
            .toList();
    boolean passedClient = !client.proxied();
    for (int i = entries.size() - 1; i >= Math.max(0, entries.size() - MOST_HOPS); i--) {
      Address address = addressIn(entries.get(i).strip());
      if (passedClient) {
        return address;
      }
      passedClient = client.address().equals(address);
    }
    return null;
  }

  /**
   * Each proxy appends the address that it saw, so entries are believed from the right for as long
   * as a trusted proxy wrote them. Whatever lies further left, the client could have made up.
   */
  private Hop behind(Address proxy, Request request) {
    List<String> lines = request.headers(addressHeader);
    var nearest = new Hop(proxy, "");
    for (int i = lines.size() - 1; i >= 0; i--) {
      String line = lines.get(i);
      for (int end = line.length(), comma; end >= 0; end = comma) {
        comma = line.lastIndexOf(',', end - 1);
        String entry = line.substring(comma + 1, end).strip();
        Address reported = addressIn(entry);
        if (reported == null) {
          return new Hop(nearest.address(), entry);
        }
        nearest = new Hop(reported, entry);
        if (!trustedProxies.contains(reported)) {
          return nearest;
        }
      }
    }
    return nearest;
  }

  /**
   * Some proxies add a port to an IPv6 address without brackets. CloudFront always does, so its
   * last number is a port even where it could be part of the address.
   */
  private @Nullable Address addressIn(String entry) {
    if (isForwarded()) {
      return Address.parse(forwardedFor(entry));
    }
    boolean hasPort = addressHeader.equalsIgnoreCase("CloudFront-Viewer-Address");
    Address whole = Address.parse(entry);
    if (whole != null && !hasPort) {
      return whole;
    }
    Address withoutPort = Address.parse(PORT.matcher(entry).replaceFirst(""));
    return withoutPort != null ? withoutPort : whole;
  }

  private static Address peerOf(Request request) {
    return requireNonNullElse(Address.parse(request.peer()), Address.UNKNOWN);
  }

  /** RFC 7239's header, whose entries read {@code for=192.0.2.7;proto=https}. */
  private boolean isForwarded() {
    return addressHeader.equalsIgnoreCase("Forwarded");
  }

  private static String forwardedFor(String entry) {
    return requireNonNullElse(parameter(entry, "for="), "");
  }

  private static @Nullable String parameter(String entry, String prefix) {
    for (String pair : entry.toLowerCase(Locale.ROOT).split(";", -1)) {
      if (pair.strip().startsWith(prefix)) {
        return pair.strip().substring(prefix.length()).replace("\"", "");
      }
    }
    return null;
  }
}
