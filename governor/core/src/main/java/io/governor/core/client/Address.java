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
    return high == 0 && (low & ~0xffffffffL) == MAPPED;
  }

  /** Whether this is a loopback, link-local or private address. */
  public boolean isLocal() {
    IPAddress address = isIpv4() ? ipv6().toIPv4() : ipv6();
    return address.isLoopback() || address.isLocal();
  }

  /** What one subscriber holds: an IPv4 address, or the /64 of an IPv6 one. */
  public Address subscriber() {
    return isIpv4() ? this : new Address(high, 0);
  }

  /** The subscriber as text, which is what limits count by. */
  public String key() {
    return isIpv4() ? toString() : subscriber() + "/64";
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
