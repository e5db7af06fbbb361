package io.governor.core.client;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.Request;
import java.util.function.Consumer;

/** A set of clients, such as the paying ones, to whom a limit can give other numbers. */
public final class Group {
  private final String name;
  private final KeyPart key;
  private final ValueSet values;
  private final AddressSet addresses;

  private Group(String name, KeyPart key, ValueSet values, AddressSet addresses) {
    this.name = name;
    this.key = key;
    this.values = values;
    this.addresses = addresses;
  }

  public static Group read(String name, Setting setting) {
    Block block = setting.block("key", "values", "file");
    KeyPart key = block.require("key").parse(KeyPart::parse);
    if (block.find("values").isEmpty() && block.find("file").isEmpty()) {
      throw block.mistake("needs its members, in \"values\" or a \"file\"");
    }
    Consumer<Consumer<Setting>> members =
        each -> {
          block.list("values").forEach(each);
          block.find("file").ifPresent(file -> file.forEachFileLine(each));
        };
    Consumer<Consumer<Setting>> none = each -> {};
    boolean ofAddresses = key.kind() == KeyPart.Kind.ADDRESS;
    return new Group(
        name,
        key,
        new ValueSet(key, ofAddresses ? none : members),
        new AddressSet(ofAddresses ? members : none));
  }

  public String name() {
    return name;
  }

  public KeyPart key() {
    return key;
  }

  public boolean includes(Request request, Client client, String route) {
    if (key.kind() == KeyPart.Kind.ADDRESS) {
      return addresses.contains(client.address());
    }
    String value = key.valueIn(request, client, route);
    return value != null && values.contains(value);
  }
}
