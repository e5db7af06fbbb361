package io.governor.core.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.ConfFile;
import io.governor.core.http.PlainRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientsTest {
  private static final String TRUSTING = "trusted-proxies = [\"192.0.2.0/24\"]\n";
  private static final PlainRequest VIA_PROXY = PlainRequest.of("GET", "/").from("192.0.2.1");

  @Test
  void headersAreIgnoredUnlessThePeerIsTrusted() {
    PlainRequest request =
        PlainRequest.of("GET", "/").with("X-Forwarded-For", "203.0.113.7").with("X-User", "mira");
    var peer = new Client(Address.parse("127.0.0.1"), null, false);
    assertThat(clients("").identify(request)).isEqualTo(peer);
    assertThat(clients(TRUSTING + "account = \"header:X-User\"").identify(request)).isEqualTo(peer);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          203.0.113.7:51234                       | 203.0.113.7
          [2001:db8::7]:443                       | 2001:db8::/64
          198.51.100.9, 203.0.113.7, 192.0.2.10   | 203.0.113.7
          198.51.100.9 + 203.0.113.7 + 192.0.2.10 | 203.0.113.7
          192.0.2.20,192.0.2.10                   | 192.0.2.20
          203.0.113.7, unknown, 192.0.2.10        | 192.0.2.10
          ''                                      | 192.0.2.1
          unknown                                 | 192.0.2.1
          shop.example                            | 192.0.2.1
          203.0.113.999                           | 192.0.2.1
          203.0.113.0/24                          | 192.0.2.1
          ::ffff:203.0.113.7                      | 203.0.113.7
          ::ffff:cb00:7107                        | 203.0.113.7
          ::ffff:203.0.113.8                      | 203.0.113.8
          2001:db8:0:1::1                         | 2001:db8:0:1::/64
          2001:DB8:0:1:ffff::2                    | 2001:db8:0:1::/64
          2001:db8:0:1::203.0.113.7               | 2001:db8:0:1::/64
          2001:db8:0:2::1                         | 2001:db8:0:2::/64
          fe80::1%eth0                            | fe80::/64
          2001:db8:1:1:a:b:c:d:46532              | 2001:db8:1:1::/64
          64:ff9b::203.0.113.7                    | 203.0.113.7
          64:ff9b::cb00:7108                      | 203.0.113.8
          64:ff9b:1::cb00:7108                    | 64:ff9b:1::cb00:7108
          2001:0:4136:e378:8000:63bf:3fff:fdd2    | 192.0.2.45
          """)
  void clientIsTheFirstUntrustedEntryFromTheRight(String headerLines, String key) {
    PlainRequest request = VIA_PROXY;
    for (String line : headerLines.split(" \\+ ", -1)) {
      request = request.with("x-forwarded-for", line);
    }
    assertThat(clients(TRUSTING).identify(request).address().key()).isEqualTo(key);
  }

  @Test
  void forwardedHeaderGivesAddressAndSchemeFromTheEntryThatTheProxyWrote() {
    Clients clients = clients(TRUSTING + "address-header = Forwarded");
    PlainRequest request =
        VIA_PROXY.with(
            "Forwarded", "for=198.51.100.9;proto=https, Proto=http;For=\"[2001:db8::7]:4711\"");
    assertThat(clients.identify(request).address()).hasToString("2001:db8::7");
    assertThat(clients.reportedSecure(request)).isFalse();
    assertThat(clients.reportedSecure(VIA_PROXY.with("Forwarded", "for=_a;proto=https"))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "2001:db8:1:1:a:b:c:d:46532, 2001:db8:1:1:a:b:c:d",
    "2001:db8::d:4653, 2001:db8::d",
    "203.0.113.7:46532, 203.0.113.7"
  })
  void lastNumberInCloudFrontsHeaderIsAPort(String value, String address) {
    Clients clients = clients(TRUSTING + "address-header = CloudFront-Viewer-Address");
    assertThat(clients.identify(VIA_PROXY.with("cloudfront-viewer-address", value)).address())
        .hasToString(address);
  }

  @Test
  void schemeIsUnknownUnlessTheProxyReportsIt() {
    Clients clients = clients(TRUSTING);
    assertThat(clients.reportedSecure(VIA_PROXY)).isNull();
    assertThat(clients.reportedSecure(VIA_PROXY.with("X-Forwarded-Proto", "HTTPS"))).isTrue();
    assertThat(clients.reportedSecure(VIA_PROXY.with("X-Forwarded-Proto", "http"))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.128/25, 192.0.2.128, true",
    "192.0.2.128/25, 192.0.2.127, false",
    "192.0.2.7/24, ::ffff:192.0.2.255, true",
    "192.0.2.0/255.255.255.0, 192.0.2.9, true",
    "::ffff:192.0.2.0/120, 192.0.2.9, true",
    "0.0.0.0/0, 255.255.255.255, true",
    "0.0.0.0/0, 2001:db8::1, false",
    "::/0, 2001:db8::1, true",
    "::/0, 192.0.2.1, false",
    "2001:db8::/32, 2001:db8:ffff::1, true",
    "2001:db8::/32, 2001:db9::, false",
    "2001:db8::1, 2001:db8::2, false",
    "::1, 0:0:0:0:0:0:0:1, true",
    "192.0.2.0/24, 64:ff9b::192.0.2.9, true",
    "64:ff9b::/96, 64:ff9b::192.0.2.9, true",
  })
  void listHoldsTheAddressesOfItsBlocks(String block, String address, boolean held) {
    AddressSet deny = clients("deny = \"" + block + "\"").deny();
    assertThat(deny.contains(Address.parse(address))).isEqualTo(held);
  }

  static Clients clients(String conf) {
    return Clients.read(ConfFile.parse(conf));
  }
}
