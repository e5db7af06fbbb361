package io.governor.core.client;

import io.governor.core.bulkhead.Priority;
import io.governor.core.conf.Block;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.http.Request;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A set of clients, such as the paying ones, who have their own limits or priority, or are denied.
 */
public final class Group {
  private final String name;
  private final KeyPart key;
  private final @Nullable Origin deniedAt;
  private final ValueSet values;
  private final AddressSet addresses;
  private final @Nullable Priority priority;

  private Group(
      String name,
      KeyPart key,
      @Nullable Origin deniedAt,
      ValueSet values,
      AddressSet addresses,
      @Nullable Priority priority) {
    this.name = name;
    this.key = key;
    this.deniedAt = deniedAt;
    this.values = values;
    this.addresses = addresses;
    this.priority = priority;
  }

  public static Group read(String name, Setting setting) {
    Block block = setting.block("key", "values", "file", "deny", "priority");
    Priority priority = block.find("priority").map(s -> s.choice(Priority.class)).orElse(null);
    KeyPart key = block.require("key").parse(KeyPart::parse);
    if (key.isField()) {
      throw block.require("key").mistake("a group cannot go by a field of the body");
    }
    if (block.find("values").isEmpty() && block.find("file").isEmpty()) {
      throw block.mistake("needs its members, in \"values\" or a \"file\"");
    }
    Origin deniedAt = block.find("deny").filter(Setting::flag).map(Setting::origin).orElse(null);
    if (deniedAt != null && key.kind() == KeyPart.Kind.ROUTE) {
      throw block.require("deny").mistake("a route is no client: set switched-off = true on it");
    }
    Consumer<Consumer<Setting>> values =
        each -> {
          block.list("values").forEach(each);
          block.find("file").ifPresent(named -> named.file().forEachLine(each));
        };
    Consumer<Consumer<Setting>> addresses =
        each -> {
          block.list("values").forEach(entry -> AddressSet.forEachIn(entry, each));
          block.find("file").ifPresent(named -> named.file().forEachAddress(each));
        };
    Consumer<Consumer<Setting>> none = each -> {};
    boolean ofAddresses = key.kind() == KeyPart.Kind.ADDRESS;
    return new Group(
        name,
        key,
        deniedAt,
        new ValueSet(key, ofAddresses ? none : values),
        new AddressSet(ofAddresses ? addresses : none),
        priority);
  }

  /** Where the conf denies this group's members, if it does. */
  public @Nullable Origin deniedAt() {
    return deniedAt;
  }

  public String name() {
    return name;
  }

  public KeyPart key() {
    return key;
  }

  /** The priority of its members' requests, if it gives one. */
  public @Nullable Priority priority() {
    return priority;
  }

  /** Whether the address alone makes a request one of the group's. */
  public boolean includes(Address address) {
    return addresses.contains(address);
  }

  public boolean includes(Request request, Client client, String route) {
    if (key.kind() == KeyPart.Kind.ADDRESS) {
      return includes(client.address());
    }
    String value = key.valueIn(request, client, route);
    return value != null && values.contains(value);
  }
}
