package io.governor.core.limit;

import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.client.Group;
import io.governor.core.client.Key;
import io.governor.core.client.KeyPart;
import io.governor.core.conf.Block;
import io.governor.core.conf.Rate;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import io.governor.core.http.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A limit's {@code ban} block.
 *
 * @param after how many refusals by the limit, within what time, earn a ban
 * @param key whom a ban falls on
 * @param except the groups whose members are never banned
 */
public record BanRule(Rate after, Duration length, Key key, List<Group> except) {
  static BanRule read(Setting setting, Key limitKey, Map<String, Group> groups) {
    Block block = setting.block("after", "for", "except");
    Key key = limitKey.ofClient();
    if (key.parts().isEmpty()) {
      throw block.mistake(
          "has nobody to fall on: add address, account, a header, a cookie or a query to the limit's key");
    }
    Duration length = block.require("for").duration();
    if (length.isZero()) {
      throw block.require("for").mistake("needs a time above zero; to ban nobody, remove the ban");
    }
    return new BanRule(
        block.require("after").rate(),
        length,
        key,
        block.list("except").stream().map(s -> s.reference("group", groups)).toList());
  }

  /** A trusted proxy is spared because a ban on it would fall on everyone behind it. */
  boolean spares(Request request, Client client, Clients clients) {
    return clients.unlimited().contains(client.address())
        || (clients.trustedProxies().contains(client.address())
            && key.hasAddressOf(request, client))
        || excepts(request, client);
  }

  /** Whether every request from this address is spared. */
  boolean spares(Address address, Clients clients) {
    return clients.unlimited().contains(address)
        || (clients.trustedProxies().contains(address) && key.has(KeyPart.Kind.ADDRESS))
        || except.stream().anyMatch(group -> group.includes(address));
  }

  boolean excepts(Request request, Client client) {
    return except.stream().anyMatch(group -> group.includes(request, client, ""));
  }

  @Override
  public String toString() {
    return "a ban by %s for %s after %s refusals".formatted(key, Units.show(length), after);
  }
}
