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
 * Addresses and CIDR blocks. A look-up is a hash probe for each prefix length that could apply,
 * however many entries there are. An IPv6 block never holds an IPv4 address. Immutable.
 */
public final class AddressSet {
  private static final int IPV4_START_BITS = 96;
  private static final int MOST_REGION_BITS = 18;

  private record Block(Address first, int prefixBits) {}

  private final Map<Block, Origin> blocks = new HashMap<>();
  private final int[] ipv6Prefixes;

  /**
   * IPv4 is cut into about as many regions as there are entries. Each has a bit for every prefix
   * length in use there, so a long list with all lengths still takes about one probe.
   */
  private final long[] ipv4PrefixesByRegion;

  private final int regionBits;

  /** Reads a list of addresses and blocks. */
  public AddressSet(List<Setting> entries) {
    entries.forEach(entry -> blocks.putIfAbsent(entry.parse(AddressSet::block), entry.origin()));
    ipv6Prefixes =
        blocks.keySet().stream()
            .filter(block -> !block.first().isIpv4())
            .mapToInt(Block::prefixBits)
            .distinct()
            .toArray();
    regionBits = Math.min(MOST_REGION_BITS, 33 - Integer.numberOfLeadingZeros(blocks.size()));
    ipv4PrefixesByRegion = new long[1 << regionBits];
    blocks.keySet().stream().filter(block -> block.first().isIpv4()).forEach(this::markRegions);
  }

  public boolean contains(Address address) {
    return entryFor(address) != null;
  }

  /** Where the conf lists a block that holds the address, if it does. */
  public @Nullable Origin entryFor(Address address) {
    Origin origin = null;
    if (address.isIpv4()) {
      long prefixes = ipv4PrefixesByRegion[regionOf(address)];
      for (; origin == null && prefixes != 0; prefixes &= prefixes - 1) {
        origin =
            blocks.get(around(address, IPV4_START_BITS + Long.numberOfTrailingZeros(prefixes)));
      }
    } else {
      for (int i = 0; origin == null && i < ipv6Prefixes.length; i++) {
        origin = blocks.get(around(address, ipv6Prefixes[i]));
      }
    }
    return origin;
  }

  private void markRegions(Block block) {
    int prefix = block.prefixBits() - IPV4_START_BITS;
    int first = regionOf(block.first());
    for (int i = 0; i < 1 << Math.max(0, regionBits - prefix); i++) {
      ipv4PrefixesByRegion[first + i] |= 1L << prefix;
    }
  }

  private int regionOf(Address ipv4) {
    return (int) ipv4.low() >>> (32 - regionBits);
  }

  private static Block block(String text) {
    IPAddress parsed = new IPAddressString(text.strip(), Address.STRICT).getAddress();
    Integer prefix = parsed == null ? null : parsed.getNetworkPrefixLength();
    if (parsed == null || (prefix == null && text.contains("/"))) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not an IP address or a block such as \"192.0.2.0/24\"");
    }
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
