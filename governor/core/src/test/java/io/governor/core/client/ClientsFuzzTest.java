package io.governor.core.client;

import static io.governor.core.client.ClientsTest.clients;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.Fragments;
import io.governor.core.http.PlainRequest;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ClientsFuzzTest {
  private static final PlainRequest REQUEST = PlainRequest.of("GET", "/").from("192.0.2.1");

  private final Clients plain = clients("trusted-proxies = \"192.0.2.0/24\"");
  private final Clients forwarded =
      clients("trusted-proxies = \"192.0.2.0/24\", address-header = Forwarded");

  record Cidr(int bits, int prefix) {
    boolean holds(int address) {
      return prefix == 0 || (bits ^ address) >>> (32 - prefix) == 0;
    }
  }

  @Property(seed = "1", tries = 500)
  void nothingThatTheClientSendsChangesWhatTheProxyAppends(@ForAll("headers") String sent) {
    PlainRequest request =
        REQUEST
            .with("X-Forwarded-For", sent + ", 203.0.113.7")
            .with("Forwarded", sent + ", for=203.0.113.7;proto=http");
    assertThat(plain.identify(request).address()).hasToString("203.0.113.7");
    assertThat(forwarded.identify(request).address()).hasToString("203.0.113.7");
    assertThat(forwarded.reportedSecure(request)).isFalse();
  }

  @Property(seed = "2", tries = 1000)
  void anyHeaderGivesAnAddressThatReadsBackAsItself(@ForAll("headers") String header) {
    PlainRequest request =
        REQUEST.with("X-Forwarded-For", header).with("Forwarded", "for=" + header);
    for (Clients clients : List.of(plain, forwarded)) {
      Address address = clients.identify(request).address();
      assertThat(Address.parse(address.toString())).isEqualTo(address);
    }
  }

  @Property(seed = "3", tries = 60)
  void listAgreesWithTryingEachBlockAtItsEdges(@ForAll("blocks") List<Cidr> blocks) {
    String entries =
        blocks.stream()
            .map(b -> "\"" + ipv4(b.bits()) + "/" + b.prefix() + "\"")
            .collect(joining(","));
    AddressSet deny = clients("deny = [" + entries + "]").deny();
    for (Cidr block : blocks) {
      int hosts = (int) (0xffffffffL >>> block.prefix());
      int first = block.bits() & ~hosts;
      for (int probe : List.of(first - 1, first, first + hosts, first + hosts + 1)) {
        assertThat(deny.contains(ipv4(probe)))
            .isEqualTo(blocks.stream().anyMatch(any -> any.holds(probe)));
      }
    }
  }

  @Provide
  Arbitrary<String> headers() {
    return Fragments.joined(
        8,
        "192.0.2.9",
        "198.51.100.9",
        "2001:db8",
        "ffff",
        "::",
        ":",
        ".",
        "0",
        "256",
        "0x",
        "*",
        "-",
        "%",
        "/",
        "[",
        "]",
        ",",
        " ",
        ";",
        "\"",
        "for=",
        "proto=https");
  }

  @Provide
  Arbitrary<List<Cidr>> blocks() {
    return Combinators.combine(
            Arbitraries.randomValue(random -> random.nextInt()),
            Arbitraries.integers().between(1, 32))
        .as(Cidr::new)
        .list()
        .ofMaxSize(40);
  }

  private static Address ipv4(int bits) {
    return new Address(0, (0xffffL << 32) | Integer.toUnsignedLong(bits));
  }
}
