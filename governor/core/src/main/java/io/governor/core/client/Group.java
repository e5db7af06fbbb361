package io.governor.core.client;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.Request;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A set of clients, such as the paying ones, to whom a limit can give other numbers. */
public final class Group {
  private final String name;
  private final KeyPart key;
  private final Set<String> values;
  private final AddressSet addresses;

  private Group(String name, KeyPart key, Set<String> values, AddressSet addresses) {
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
    Stream<Setting> members =
        Stream.concat(
            block.list("values").stream(),
            block.find("file").stream().flatMap(file -> file.fileLines().stream()));
    if (key.kind() == KeyPart.Kind.ADDRESS) {
      return new Group(name, key, Set.of(), new AddressSet(members.toList()));
    }
    boolean anyCase = key.kind() == KeyPart.Kind.ACCOUNT || key.kind() == KeyPart.Kind.HOST;
    Set<String> values =
        members
            .map(member -> member.text().strip())
            .map(value -> anyCase ? value.toLowerCase(Locale.ROOT) : value)
            .collect(toUnmodifiableSet());
    return new Group(name, key, values, new AddressSet(List.of()));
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
