package io.governor.core.admission;

import static io.governor.core.admission.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.PlainRequest;
import io.governor.core.policy.Policies;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeysTest {
  private static final PlainRequest ANA = get("/").from("203.0.113.7");
  private static final PlainRequest BO = get("/").from("203.0.113.8");

  private Site site;

  @Test
  void missingOrEmptyKeyFallsBackToTheClientsOwnAddress() {
    limitBy("\"header:X-Api-Key\"");
    assertThat(statuses(ANA, ANA.with("X-Api-Key", ""), BO)).containsExactly(200, 429, 200);
  }

  @Test
  void keyThatLooksLikeAnAddressDoesNotSpendThatAddressesBucket() {
    limitBy("\"header:K\"");
    assertThat(statuses(BO.with("K", "203.0.113.7"), BO.with("K", "\u0001a203.0.113.7"), ANA))
        .containsOnly(200);
  }

  @Test
  void longKeysDifferInTheirLastCharacter() {
    limitBy("\"header:K\"");
    String key = "k".repeat(7000);
    assertThat(statuses(ANA.with("K", key + 1), BO.with("K", key + 1), ANA.with("K", key + 2)))
        .containsExactly(200, 429, 200);
  }

  @Test
  void accountsTakeAnyCaseAndHeaderKeysDoNot() {
    limitBy("account");
    PlainRequest proxied = get("/");
    assertThat(statuses(proxied.with("X-User", "Mira"), proxied.with("X-User", " mira ")))
        .containsExactly(200, 429);
    limitBy("\"header:K\"");
    assertThat(statuses(ANA.with("K", "Ab1"), ANA.with("k", "ab1"), ANA.with("k", "Ab1")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void partsOfAKeyDoNotRunTogether() {
    limitBy("[\"query:a\", \"query:b\"]");
    assertThat(statuses(get("/?a=ab&b=c"), get("/?a=a&b=bc"), get("/?b=%63&a=ab")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void otherSpellingsOfAPathOrACookieShareItsBucket() {
    limitBy("path");
    assertThat(statuses(get("/order"), get("//order;x=1"), get("/%6frder/?x"), get("/other")))
        .containsExactly(200, 429, 429, 200);
    limitBy("\"cookie:id\"");
    assertThat(statuses(ANA.with("Cookie", "xid=1; id=7"), BO.with("Cookie", "id=\"7\"")))
        .containsExactly(200, 429);
  }

  @Test
  void eachLimitAndEachRouteKeyHasItsOwnBucket() {
    site =
        new Site(
            """
            limits { a { key = route, rate = "1/h" }, b { key = route, rate = "1/h" } }
            routes = [{ match = "/1/*", limits = a }, { match = "/2", limits = a }, { match = "/3", limits = b }]
            """);
    assertThat(statuses(get("/1/x"), get("/1/y"), get("/2"), get("/3")))
        .containsExactly(200, 429, 200, 200);
  }

  @Test
  void secretKeysAreMaskedAndOthersStayOnOneLine() {
    limitBy("[\"header:K\", \"cookie:id\", path]");
    PlainRequest request =
        get("/a%0Ab").with("K", "sk-live-0123456789abcdef").with("Cookie", "id=abc");
    site.send(request);
    assertThat(site.send(request).body()).doesNotContain("cdef");
    assertThat(site.observed).containsExactly("refused limit one …cdef … /a\uFFFDb");
  }

  @Test
  void limitOnAnAccountThatTheApplicationKnowsIsCheckedAfterLogin() {
    site =
        new Site(
            """
            limits { all.rate = "2/h", buyer { key = account, rate = "1/h" } }
            routes = [{ match = "/*", limits = [all, buyer] }]
            """);
    Site.Visit first = site.begin(ANA);
    assertThat(first.admission.awaitsAccount()).isTrue();
    assertThat(first.signIn("Mira").status()).isEqualTo(200);
    first.end();
    assertThat(site.begin(BO).signIn("mira").status()).isEqualTo(429);
    assertThat(site.holdsNothing()).isTrue();
    assertThat(site.begin(BO).signIn("tobin").status()).isEqualTo(200);
  }

  @Test
  void firstGroupWrittenGivesItsNumbers(@TempDir Path folder) {
    Policies.save(folder, "paid.txt", "gold\nsilver\n");
    site =
        new Site(
            Policies.in(
                folder,
                """
                groups.paid { key = "header:K", file = "paid.txt" }
                groups.office { key = address, values = ["203.0.113.8/31"] }
                limits.api { key = "header:K", rate = "1/h", for.paid.rate = "3/h", for.office.rate = "2/h" }
                routes = [{ match = "/*", limits = [api] }]
                """));
    assertThat(site.statuses(4, BO.with("K", "gold"))).containsExactly(200, 200, 200, 429);
    assertThat(site.statuses(3, BO.with("K", "Silver"))).containsExactly(200, 200, 429);
    assertThat(site.statuses(2, ANA.with("K", "tin"))).containsExactly(200, 429);
  }

  private void limitBy(String key) {
    site =
        new Site(
            """
            clients { trusted-proxies = ["127.0.0.1"], account = "header:X-User" }
            limits.one { key = %s, rate = "1/h" }
            routes = [{ match = "/*", limits = [one] }]
            """
                .formatted(key));
  }

  private List<Integer> statuses(PlainRequest... requests) {
    return Stream.of(requests).map(request -> site.send(request).status()).toList();
  }
}
