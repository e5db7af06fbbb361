package io.governor.core.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import inet.ipaddr.IPAddress;
import inet.ipaddr.ipv6.IPv6Address;
import io.governor.core.conf.ConfFile;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The IPAddress library is the reference for how IPv6 is written. */
class AddressTest {
  private final Random random = new Random(1);

  @Test
  void ipv6IsReadInEveryNotationAndWrittenInTheCanonicalOne() {
    for (int i = 0; i < 2000; i++) {
      var address = new Address(sparseBits(), sparseBits());
      var reference = new IPv6Address(address.high(), address.low());
      assertThat(Address.parse(reference.toFullString())).isEqualTo(address);
      assertThat(Address.parse(reference.toCompressedString())).isEqualTo(address);
      assertThat(Address.parse(reference.toMixedString())).isEqualTo(address);
      assertThat(address).hasToString(reference.toCanonicalString());
    }
  }

  @Test
  void blockEndsWhereTheReferenceSays() {
    for (int bits = 1; bits <= 128; bits++) {
      var inside = new IPv6Address(0x2001L << 48 | random.nextLong() >>> 16, random.nextLong());
      IPAddress block = inside.toPrefixBlock(bits).withoutPrefixLength();
      String mask = inside.getNetwork().getNetworkMask(bits, false).toCanonicalString();
      for (String prefix : new String[] {"" + bits, mask}) {
        AddressSet set = setOf(inside + "/" + prefix);
        assertThat(set.contains(Address.parse("" + block.getLower()))).isTrue();
        assertThat(set.contains(Address.parse("" + block.getUpper()))).isTrue();
        assertThat(set.contains(Address.parse("" + block.getUpper().increment(1)))).isFalse();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.0/33",
        "10.0.0.0/",
        "10.0.0.0/-1",
        "10.0.0.0/255.0.255.0",
        "10.0.0.0/ffff::",
        "::/129",
        "::/255.0.0.0",
        "10.1/16",
        "10.0.0.1:80",
        "[::1]",
        "1::2::3",
        "12345::",
        "abc",
        "/8"
      })
  void whatIsNoBlockIsRejected(String text) {
    assertThatThrownBy(() -> setOf(text)).hasMessageContaining("is not an IP address or a block");
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, true",
    "10.1.2.3, true",
    "172.31.0.1, true",
    "172.32.0.1, false",
    "169.254.0.1, true",
    "::1, true",
    "fd00::1, true",
    "fe80::1, true",
    "2001:db8::1, false"
  })
  void localAddressesAreTold(String text, boolean local) {
    assertThat(Address.parse(text).isLocal()).isEqualTo(local);
  }

  private static AddressSet setOf(String block) {
    return AddressSet.of(ConfFile.parse("list = \"" + block + "\"").block("list").list("list"));
  }

  /** Four groups, of which about half are zero. */
  private long sparseBits() {
    long bits = 0;
    for (int group = 0; group < 4; group++) {
      bits = bits << 16 | (random.nextBoolean() ? 0 : random.nextInt(1 << random.nextInt(1, 16)));
    }
    return bits;
  }
}
