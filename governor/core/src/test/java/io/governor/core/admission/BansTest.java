package io.governor.core.admission;

import static io.governor.core.admission.Site.get;
import static io.governor.core.admission.Site.post;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.PlainRequest;
import io.governor.core.limit.Bans;
import io.governor.core.policy.Policies;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BansTest {
  private static final String RECIPE = Recipes.conf("Ban whoever keeps offending");
  private static final PlainRequest FLOODER = get("/items").from("203.0.113.7");

  private Site site = new Site(RECIPE);

  @Test
  void twentiethRefusalInAMinuteBansEverywhereForExactlyAnHour() {
    site.statuses(100 + 19, FLOODER);
    assertThat(site.send(get("/health").from("203.0.113.7")).status()).isEqualTo(200);

    site.send(FLOODER);
    var banned = site.send(get("/health").from("203.0.113.7"));
    assertThat(banned.body()).contains("429", "\"reason\":\"banned\"", "\"rule\":\"pages\"");
    assertThat(banned.header("Retry-After")).isEqualTo("3600");
    assertThat(site.send(FLOODER.from("203.0.113.8")).status()).isEqualTo(200);

    site.time.advance(Duration.ofHours(1).minusNanos(1));
    assertThat(site.statuses(50, FLOODER)).containsOnly(429);
    site.time.advanceNanos(1);
    assertThat(site.send(FLOODER).status()).isEqualTo(200);
  }

  @Test
  void refusalsThatAreSpreadOutEarnNoBan() {
    for (int minute = 0; minute < 3; minute++) {
      assertThat(site.statuses(100 + 19, FLOODER)).startsWith(200).endsWith(429);
      site.time.advance(Duration.ofMinutes(1));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.5", "192.0.2.9"})
  void trustedProxyAndExceptedGroupAreNeverBanned(String address) {
    site.statuses(200, FLOODER.from(address));

    assertThat(site.send(get("/health").from(address)).status()).isEqualTo(200);
  }

  @Test
  void dryRunOnlyCounts() {
    site = new Site(RECIPE + "mode = dry-run");
    assertThat(site.statuses(200, FLOODER)).containsOnly(200);
    site.observed.clear();

    assertThat(site.send(get("/health").from("203.0.113.7")).status()).isEqualTo(200);
    assertThat(site.observed).containsExactly("would refuse limit pages 203.0.113.7");
  }

  @Test
  void dryRunCountsEachRequestOfABannedClientOnce() {
    site = new Site(RECIPE + "mode = dry-run");
    site.statuses(200, FLOODER);

    assertThat(site.observed).filteredOn(line -> line.startsWith("would refuse")).hasSize(100);
  }

  @Test
  void banFallsOnTheAddressAndNotOnThePostedName() {
    site = banning("[\"form:user\", address]");
    site.statuses(2, post("/limited?user=ana").from("203.0.113.7"));

    assertThat(site.send(post("/limited?user=bo").from("203.0.113.7")).status()).isEqualTo(429);
    assertThat(site.send(post("/limited?user=ana")).status()).isEqualTo(200);
  }

  @Test
  void banOnAnAccountFollowsItToAnyAddressAndPath() {
    site = banning("account");
    for (int i = 0; i < 2; i++) {
      site.begin(get("/limited")).signIn("mallory").end();
    }
    var elsewhere = site.begin(get("/other").from("203.0.113.7"));

    assertThat(elsewhere.admission.awaitsAccount()).isTrue();
    assertThat(elsewhere.signIn("Mallory").status()).isEqualTo(429);
    assertThat(site.begin(get("/other")).signIn("ana").status()).isEqualTo(200);
  }

  @Test
  void bansAreBoundedInNumber() {
    site = banning("\"query:key\"");
    for (int i = 0; i < Bans.MOST + 100; i++) {
      site.statuses(2, get("/limited?key=" + i));
    }

    assertThat(site.enforcement.limiter("a").bans().inForce()).hasSize(Bans.MOST);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ban { after = "1/s", for = 1h }                             | limits.a.ban: has nobody to fall on
          key = ["form:user", path], ban { after = "1/s", for = 1h }  | limits.a.ban: has nobody to fall on
          key = address, ban.for = 1h                                 | limits.a.ban: "after" is missing
          key = address, ban { after = "1/s", for = 0 }               | limits.a.ban.for: needs a time above zero
          key = address, ban { after = "1/s", for = 1h, except = x }  | limits.a.ban.except: unknown group "x"
          """)
  void mistakeNamesItsLine(String settings, String message) {
    assertThat(Policies.mistakeIn("\nlimits.a { rate = \"1/s\", " + settings + " }"))
        .startsWith("governor.conf:2: " + message);
  }

  private static Site banning(String key) {
    return new Site(
        """
        limits.a { key = %s, rate = "1/day", ban { after = "1/min", for = 1h } }
        routes = [{ match = "/limited", limits = [a] }]
        """
            .formatted(key));
  }
}
