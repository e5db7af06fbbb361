package io.governor.core.client;

import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Addresses and CIDR blocks. A look-up is a hash probe for each prefix length that could apply,
 * however many entries there are. An IPv6 block never holds an IPv4 address, but an IPv4 block
 * holds what NAT64 makes of its addresses. Immutable.
 */
public final class AddressSet {
  private static final int ALL_BITS = 128;
  private static final int IPV4_START_BITS = 96;
  private static final int IPV6_BYTES_EACH = 256;

  private static final Pattern PREFIX_LENGTH = Pattern.compile("[0-9]{1,3}");
  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]++");
  private static final Pattern FILE_NAME = Pattern.compile("\\.(txt|netset|ipset|list|csv)$");

  private record Block(Address first, int prefixBits) {}

  private final Ipv4Blocks ipv4;
  private final Map<Block, Origin> ipv6 = new HashMap<>();
  private final int[] ipv6Prefixes;

  /** Reads the addresses and blocks that the source hands out, one after the other. */
  AddressSet(Consumer<Consumer<Setting>> source) {
    var builder = new Ipv4Blocks.Builder();
    source.accept(entry -> add(entry, builder));
    ipv4 = builder.build();
    ipv6Prefixes = ipv6.keySet().stream().mapToInt(Block::prefixBits).distinct().toArray();
  }

  /** Reads a list whose entries are addresses, or name files of them. */
  static AddressSet of(List<Setting> entries) {
    return new AddressSet(each -> entries.forEach(entry -> forEachIn(entry, each)));
  }

  /**
   * Hands out the addresses in one entry of a list: a block that names a {@code file}, or a text
   * with commas or spaces between them, as an environment variable has.
   */
  static void forEachIn(Setting entry, Consumer<Setting> action) {
    if (entry.isBlock()) {
      entry.block("file").require("file").file().forEachAddress(action);
    } else {
      entry.split(SEPARATOR).forEach(action);
    }
  }

  public boolean contains(Address address) {
    return entryFor(address) != null;
  }

  /** Where the conf lists a block that holds the address, if it does. */
  public @Nullable Origin entryFor(Address address) {
    Address plain = address.untranslated();
    Origin origin = plain.isIpv4() ? ipv4.entryFor((int) plain.low()) : null;
    for (int i = 0; origin == null && !address.isIpv4() && i < ipv6Prefixes.length; i++) {
      origin = ipv6.get(around(address, ipv6Prefixes[i]));
    }
    return origin;
  }

  private void add(Setting entry, Ipv4Blocks.Builder builder) {
    Block block = entry.parse(AddressSet::block);
    if (block.first().isIpv4()) {
      entry.reserveHeap(Ipv4Blocks.BYTES_EACH);
      builder.add((int) block.first().low(), block.prefixBits() - IPV4_START_BITS, entry.origin());
    } else {
      entry.reserveHeap(IPV6_BYTES_EACH);
      ipv6.putIfAbsent(block, entry.origin());
    }
  }

  private static Block block(String text) {
    String written = text.strip();
    int slash = written.indexOf('/');
    String first = slash < 0 ? written : written.substring(0, slash);
    Address address = Address.parseBare(first);
    int prefixBits =
        slash < 0 ? ALL_BITS : prefixBits(written.substring(slash + 1), first.contains(":"));
    if (address == null || prefixBits < 0) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not an IP address or a block such as \"192.0.2.0/24\""
              + (FILE_NAME.matcher(text).find() ? "; name a file as { file = \"NAME\" }" : ""));
    }
    return around(address, prefixBits);
  }

  /**
   * What follows the slash, a length or a mask, as a count of all 128 bits; -1 if it is neither.
   */
  private static int prefixBits(String text, boolean isIpv6) {
    if (PREFIX_LENGTH.matcher(text).matches()) {
      int bits = Integer.parseInt(text) + (isIpv6 ? 0 : IPV4_START_BITS);
      return bits <= ALL_BITS ? bits : -1;
    }
    Address written = text.contains(":") == isIpv6 ? Address.parseBare(text) : null;
    if (written == null) {
      return -1;
    }
    Address mask = isIpv6 ? written : new Address(-1, written.low() | (-1L << 32));
    int bits = Long.bitCount(mask.high()) + Long.bitCount(mask.low());
    return around(mask, bits).first().equals(mask) ? bits : -1;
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
