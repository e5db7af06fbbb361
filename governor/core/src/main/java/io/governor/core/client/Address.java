package io.governor.core.client;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An IP address as 128 bits. An IPv4 address is held in its IPv4-mapped form. */
public record Address(long high, long low) {
  /** Stands for a peer that has no IP address, as on a Unix socket. */
  public static final Address UNKNOWN = new Address(0, 0);

  private static final long MAPPED = 0xffffL << 32;

  /** The first halves of 64:ff9b::/96 and 64:ff9b:1::/48, where translators put IPv4 clients. */
  private static final long NAT64 = 0x0064_ff9b_0000_0000L;

  private static final long LOCAL_NAT64 = 0x0064_ff9b_0001_0000L;

  /** The first seven bits of fc00::/7. */
  private static final long UNIQUE_LOCAL = 0xfc >> 1;

  private static final long TEREDO = 0x2001_0000L;
  private static final long IPV4_BITS = 0xffffffffL;
  private static final int LONGEST_TEXT = 64;

  private static final int IPV6_GROUPS = 8;
  private static final Pattern IPV6_LITERAL = Pattern.compile("[\\p{XDigit}:.]++");

  /** Reads an address as proxies write it, with or without a port. Never looks a name up. */
  public static @Nullable Address parse(String text) {
    int colon = text.indexOf(':');
    if (colon == text.lastIndexOf(':')) {
      return parseIpv4(text, colon < 0 ? text.length() : colon);
    }
    int bracket = text.indexOf(']');
    String bare = text.startsWith("[") && bracket > 0 ? text.substring(1, bracket) : text;
    return parseIpv6(bare);
  }

  /** Reads an address that has no port and no brackets. */
  static @Nullable Address parseBare(String text) {
    return text.indexOf(':') < 0 ? parseIpv4(text, text.length()) : parseIpv6(text);
  }

  /** A zone, as in {@code fe80::1%eth0}, is dropped. */
  private static @Nullable Address parseIpv6(String text) {
    int zone = text.indexOf('%');
    String literal = zone < 0 ? text : text.substring(0, zone);
    if (text.length() > LONGEST_TEXT
        || text.indexOf('/') >= 0
        || !IPV6_LITERAL.matcher(literal).matches()) {
      return null;
    }
    try {
      // In brackets, the JDK takes it for an IPv6 literal or rejects it, and never asks DNS.
      var bytes = ByteBuffer.wrap(InetAddress.getByName("[" + literal + "]").getAddress());
      return bytes.remaining() == Integer.BYTES
          ? new Address(0, MAPPED | Integer.toUnsignedLong(bytes.getInt()))
          : new Address(bytes.getLong(), bytes.getLong());
    } catch (UnknownHostException malformed) {
      return null;
    }
  }

  /** Every request passes here. The JDK would ask DNS about a text that is no address. */
  private static @Nullable Address parseIpv4(String text, int end) {
    long bits = 0;
    int at = 0;
    for (int part = 0; part < 4; part++) {
      if (part > 0 && (at == end || text.charAt(at++) != '.')) {
        return null;
      }
      int start = at;
      int value = 0;
      for (char c; at < end && at - start < 3 && (c = text.charAt(at)) >= '0' && c <= '9'; at++) {
        value = value * 10 + (c - '0');
      }
      if (at == start || value > 255) {
        return null;
      }
      bits = (bits << 8) | value;
    }
    return at == end ? new Address(0, MAPPED | bits) : null;
  }

  boolean isIpv4() {
    return high == 0 && (low & ~IPV4_BITS) == MAPPED;
  }

  /** Whether this is a loopback, link-local or private address. */
  public boolean isLocal() {
    try {
      InetAddress address =
          InetAddress.getByAddress(
              ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
      return address.isLoopbackAddress()
          || address.isAnyLocalAddress()
          || address.isLinkLocalAddress()
          || address.isSiteLocalAddress()
          || high >>> 57 == UNIQUE_LOCAL;
    } catch (UnknownHostException e) {
      throw new IllegalStateException("16 bytes are an address", e);
    }
  }

  /** The IPv4 address that a translator has written in the well-known prefix; or else this one. */
  Address untranslated() {
    return high == NAT64 && (low & ~IPV4_BITS) == 0 ? new Address(0, MAPPED | low) : this;
  }

  /**
   * What one subscriber holds: an IPv4 address, or the /64 of an IPv6 one. Translators and Teredo
   * put the IPv4 addresses of strangers into one /64, so there each address counts by itself.
   */
  public Address subscriber() {
    if (high >>> 32 == TEREDO) {
      return new Address(0, MAPPED | (~low & IPV4_BITS));
    }
    boolean alone = isIpv4() || high == NAT64 || (high & ~0xffffL) == LOCAL_NAT64;
    return alone ? untranslated() : new Address(high, 0);
  }

  /** The subscriber as text, which is what limits count by. */
  public String key() {
    Address subscriber = subscriber();
    return subscriber.low == 0 ? subscriber + "/64" : subscriber.toString();
  }

  @Override
  public String toString() {
    if (!isIpv4()) {
      return ipv6Text();
    }
    int bits = (int) low;
    return (bits >>> 24)
        + "."
        + ((bits >> 16) & 255)
        + "."
        + ((bits >> 8) & 255)
        + "."
        + (bits & 255);
  }

  /** As RFC 5952 has it: the first longest run of two or more zero groups is left out. */
  private String ipv6Text() {
    int gapStart = 0;
    int gapLength = 0;
    for (int i = 0, run = 0; i < IPV6_GROUPS; i++) {
      run = group(i) == 0 ? run + 1 : 0;
      if (run > Math.max(1, gapLength)) {
        gapLength = run;
        gapStart = i + 1 - run;
      }
    }
    return gapLength == 0
        ? groups(0, IPV6_GROUPS)
        : groups(0, gapStart) + "::" + groups(gapStart + gapLength, IPV6_GROUPS);
  }

  private String groups(int from, int to) {
    var text = new StringJoiner(":");
    for (int i = from; i < to; i++) {
      text.add(Integer.toHexString(group(i)));
    }
    return text.toString();
  }

  private int group(int index) {
    return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index % 4))) & 0xffff;
  }
}
