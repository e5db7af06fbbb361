package io.governor.admin;

import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.governor.core.http.PlainRequest;
import io.governor.runtime.Site;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BannedTest {
  private static final String CONF =
      """
      admin.port = 0
      limits.pages { key = address, rate = "1/day"
        ban { after = "1/min", for = 1h } }
      routes = [{ match = "/", limits = [pages] }]
      """;
  private static final PlainRequest HOME = PlainRequest.of("GET", "/").from("192.0.2.1");

  @ParameterizedTest
  @ValueSource(strings = {"enforce", "dry-run"})
  void showsWhoIsBannedByWhichLimitAndUntilWhenWithSecretsMasked(String mode) {
    String conf = CONF.replace("address", "\"header:X-Key\", mode = " + mode);
    try (var site = new Site(conf)) {
      var port = new Port(site);
      offend(site, HOME.with("X-Key", "0123456789abcdef"));

      assertThat(port.rows("bans"))
          .extracting("limit", "mode", "count", "line")
          .containsExactly(tuple("pages", mode, 1, "governor.conf:3"));
      Map<String, Object> ban = Port.rows(port.rows("bans").get(0), "latest").get(0);
      assertThat(ban).containsEntry("whom", "…cdef");
      assertThat(Instant.parse((String) ban.get("until")))
          .isCloseTo(Instant.now().plus(Duration.ofHours(1)), within(1, MINUTES));
      assertThat(port.body("/metrics")).contains("governor_limit_bans{limit=\"pages\"} 1.0");
    }
  }

  @Test
  void sentenceTellsOfTheBanAndNamesTheKeyThatEndsIt() {
    try (var node = new ManualNode(CONF)) {
      for (int i = 0; i < 10; i++) {
        node.send(HOME);
      }
      node.pass(1);

      assertThat(node.sentence())
          .startsWith("Limit pages has banned clients and refuses 9 of 10 ")
          .endsWith("limits.pages.ban.for at governor.conf:3 governs it.");
    }
  }

  @Test
  void countsAllBansAndListsAHundred() {
    try (var site = new Site(CONF)) {
      for (int i = 0; i < 150; i++) {
        offend(site, HOME.from("192.0.2." + i));
      }

      Map<String, Object> banned = new Port(site).rows("bans").get(0);
      assertThat(banned).containsEntry("count", 150);
      assertThat(Port.rows(banned, "latest")).hasSize(100);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "groups.pardoned { key = address, values = \"192.0.2.0/24\" }, limits.pages.ban.except = pardoned",
        "clients.unlimited = \"192.0.2.1\"",
        "clients.trusted-proxies = \"192.0.2.1\"",
        "limits.pages.ban.for = 0.001ms",
        "limits.pages.mode = dry-run"
      })
  void banOutlastsAReloadUnlessTheEditLiftsItAndThenStaysLifted(String edit) {
    var elsewhere = PlainRequest.of("GET", "/other").from("192.0.2.1");
    try (var site = new Site(CONF)) {
      offend(site, HOME);
      site.edit(CONF + "# a comment");
      assertThat(site.send(elsewhere)).isEqualTo(429);

      site.edit(CONF + edit);
      assertThat(new Port(site).rows("bans")).isEmpty();

      site.edit(CONF);
      assertThat(site.send(elsewhere)).isEqualTo(200);
    }
  }

  private static void offend(Site site, PlainRequest request) {
    site.send(request);
    site.send(request);
  }
}
