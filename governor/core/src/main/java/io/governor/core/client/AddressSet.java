package io.governor.core.client;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Addresses and CIDR blocks. A look-up costs one hash probe for each prefix length in use, however
 * many entries there are. Immutable.
 */
public final class AddressSet {
  private record Block(Address first, int prefixBits) {}

  private final Map<Block, Origin> blocks = new HashMap<>();
  private final int[] prefixes;

  /** Reads a list of addresses and blocks. */
  public AddressSet(List<Setting> entries) {
    entries.forEach(entry -> blocks.putIfAbsent(entry.parse(AddressSet::block), entry.origin()));
    prefixes = blocks.keySet().stream().mapToInt(Block::prefixBits).distinct().toArray();
  }

  public boolean contains(Address address) {
    return entryFor(address) != null;
  }

  /** Where the conf lists a block that holds the address, if it does. */
  public @Nullable Origin entryFor(Address address) {
    for (int prefixBits : prefixes) {
      Origin origin = blocks.get(around(address, prefixBits));
      if (origin != null) {
        return origin;
      }
    }
    return null;
  }

  private static Block block(String text) {
    IPAddress parsed = new IPAddressString(text.strip(), Address.STRICT).getAddress();
    if (parsed == null) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not an IP address or a block such as \"192.0.2.0/24\"");
    }
    Integer prefix = parsed.getNetworkPrefixLength();
    int hostBits = prefix == null ? 0 : parsed.getBitCount() - prefix;
    return around(Address.of(parsed.getLower()), 128 - hostBits);
  }

  private static Block around(Address address, int prefixBits) {
    long high = address.high() & leadingOnes(prefixBits);
    long low = address.low() & leadingOnes(prefixBits - 64);
    return new Block(new Address(high, low), prefixBits);
  }

  private static long leadingOnes(int count) {
    return count <= 0 ? 0 : -1L << (64 - Math.min(64, count));
  }
}
