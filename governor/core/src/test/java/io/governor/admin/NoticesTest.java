package io.governor.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.cache.RequestReads;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Reply;
import io.governor.runtime.Site;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoticesTest {
  private static final String PROXIED =
      "admin.port = 0\nclients.trusted-proxies = [\"127.0.0.1\"]\n";
  private static final PlainRequest HOME = PlainRequest.of("GET", "/");

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.2", "198.51.100.2"})
  void secondProxyThatIsNotListedIsNamedUntilItIs(String proxy) {
    try (var site = new Site(PROXIED)) {
      String line = "clients.trusted-proxies += \"" + proxy + "\"";
      IntFunction<PlainRequest> visitor =
          i -> HOME.with("X-Forwarded-For", "192.0.2." + i + ", " + proxy);

      assertThat(noticesAfter(site, 40, visitor)).endsWith(line + "]");
      site.edit(PROXIED + line);
      assertThat(noticesAfter(site, 40, visitor)).isEqualTo("[]");
    }
  }

  @Test
  void visitorWhoForgesTheHeaderAmongOthersIsNotRecommended() {
    try (var site = new Site(PROXIED)) {
      IntFunction<PlainRequest> visitor =
          i -> HOME.with("X-Forwarded-For", "192.0.2." + i + (i % 3 == 2 ? ", 198.51.100.2" : ""));

      assertThat(noticesAfter(site, 120, visitor)).isEqualTo("[]");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "X-Forwarded-For, unknown, with something that is no address",
    "X-Real-IP, 192.0.2.1, write: clients.address-header = x-real-ip",
    "User-Agent, health-check, []"
  })
  void proxyWhoseHeaderTellsNoAddressIsNamed(String header, String value, String notice) {
    try (var site = new Site(PROXIED)) {
      assertThat(noticesAfter(site, 5, i -> HOME.with(header, value))).contains(notice);
    }
  }

  @Test
  void limitedRouteThatNoRequestMeetsIsNamedOnABusySite() {
    String conf =
        """
        limits.orders.rate = "1/s"
        routes = [{ match = "/oder", limits = [orders] }, { match = "/rare", priority = low }]
        """;
    try (var site = new Site(PROXIED + conf)) {
      assertThat(noticesAfter(site, 999, i -> HOME)).isEqualTo("[]");
      assertThat(noticesAfter(site, 1, i -> HOME))
          .contains("the route \"/oder\" at governor.conf:4")
          .doesNotContain("/rare");
      assertThat(noticesAfter(site, 1, i -> PlainRequest.of("GET", "/oder"))).isEqualTo("[]");
    }
  }

  @Test
  void cachedRouteThatIsNotSharedIsNamedWithItsCure() {
    try (var site = new Site(PROXIED + "routes = [{ match = \"/\", cache.ttl = 1h }]")) {
      for (int i = 0; i < 20; i++) {
        try (var admission = site.node.admission(HOME.with("Cookie", "_ga=" + i), 0)) {
          admission.advance();
          admission
              .fill()
              .offer(new Reply(200, List.of(), new byte[1]), new RequestReads(Set.of(), false));
        }
      }

      assertThat(noticesAfter(site, 0, i -> HOME))
          .contains(
              "the route \"/\" at governor.conf:3", "have cookies", "cache.ignore-cookies = true");
    }
  }

  private static String noticesAfter(Site site, int requests, IntFunction<PlainRequest> request) {
    IntStream.range(0, requests).mapToObj(request).forEach(site::send);
    return new Port(site).status().get("warnings").toString();
  }
}
