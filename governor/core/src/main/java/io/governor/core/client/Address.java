package io.governor.core.client;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import inet.ipaddr.ipv6.IPv6Address;
import org.jspecify.annotations.Nullable;

/** An IP address as 128 bits. An IPv4 address is held in its IPv4-mapped form. */
public record Address(long high, long low) {
  /** Stands for a peer that has no IP address, as on a Unix socket. */
  public static final Address UNKNOWN = new Address(0, 0);

  private static final long MAPPED = 0xffffL << 32;

  /** The first halves of 64:ff9b::/96 and 64:ff9b:1::/48, where translators put IPv4 clients. */
  private static final long NAT64 = 0x0064_ff9b_0000_0000L;

  private static final long LOCAL_NAT64 = 0x0064_ff9b_0001_0000L;
  private static final long TEREDO = 0x2001_0000L;
  private static final long IPV4_BITS = 0xffffffffL;
  private static final int LONGEST_TEXT = 64;

  /** Plain addresses and prefixes: none of the library's wildcards, ranges or short forms. */
  static final IPAddressStringParameters STRICT =
      new IPAddressStringParameters.Builder()
          .allowEmpty(false)
          .allowAll(false)
          .allowSingleSegment(false)
          .allowPrefixOnly(false)
          .allow_inet_aton(false)
          .setRangeOptions(IPAddressStringParameters.RangeParameters.NO_RANGE)
          .toParams();

  /** Reads an address as proxies write it, with or without a port. Never looks a name up. */
  public static @Nullable Address parse(String text) {
    int colon = text.indexOf(':');
    if (colon == text.lastIndexOf(':')) {
      return parseIpv4(text, colon < 0 ? text.length() : colon);
    }
    int bracket = text.indexOf(']');
    String bare = text.startsWith("[") && bracket > 0 ? text.substring(1, bracket) : text;
    if (bare.length() > LONGEST_TEXT || bare.indexOf('/') >= 0) {
      return null;
    }
    IPAddress parsed = new IPAddressString(bare, STRICT).getAddress();
    return parsed == null ? null : of(parsed);
  }

  static Address of(IPAddress address) {
    if (address.isIPv4()) {
      return new Address(0, MAPPED | address.toIPv4().longValue());
    }
    var value = address.getValue();
    return new Address(value.shiftRight(64).longValue(), value.longValue());
  }

  /** Every request passes here, so this form is read without the library's allocations. */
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
    IPAddress address = isIpv4() ? ipv6().toIPv4() : ipv6();
    return address.isLoopback() || address.isLocal();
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
      return ipv6().toCanonicalString();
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

  private IPv6Address ipv6() {
    return new IPv6Address(high, low);
  }
}
