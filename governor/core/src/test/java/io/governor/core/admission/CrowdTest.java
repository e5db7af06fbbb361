package io.governor.core.admission;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.Json;
import io.governor.core.http.PlainRequest;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The line that an overload makes, at a bulkhead that serves 40 requests a second. */
class CrowdTest {
  private static final String CONF =
      """
      clients { trusted-proxies = ["10.9.9.9"], account = "header:X-User" }
      bulkheads.db.max = 2
      routes = [{ match = "/shop", bulkhead = db }, { match = "/app", bulkhead = db, waiting-room = true }]
      """;

  private final List<Browser> crowd =
      IntStream.range(100, 3000).mapToObj(Browser::numbered).toList();
  private Site site = new Site(CONF);
  private int arrived;

  @Test
  void onlyPagesThatNeedTheShortResourceWait() {
    overload();

    assertThat(isHeld(Browser.numbered(1), "/shop")).isTrue();
    assertThat(isHeld(Browser.numbered(1), "/about")).isFalse();
    assertThat(isHeld(Browser.numbered(1), "/about")).isFalse();
    assertThat(isHeld(Browser.numbered(1), "/shop")).as("another page is no way in").isTrue();
  }

  @ParameterizedTest
  @CsvSource({"db, 503", "workers, 200"})
  void aGateWaitsOnlyIfItLeadsToTheShortBulkhead(String bulkhead, int status) {
    String buy =
        "routes += { match = \"POST /buy\", gate = sale, bulkhead = %s }".formatted(bulkhead);
    site = new Site(CONF + "gates.sale.captcha = off\n" + buy);
    overload();

    PlainRequest challenge = Browser.numbered(1).request("/.governor/gates/sale", "*/*");
    assertThat(site.send(challenge).status()).isEqualTo(status);
  }

  @Test
  void thoseWhoCameInCalmStayInAndTheirAddressLetsNobodyElseIn() {
    var early = new Browser("192.0.2.1");
    run(early, early.request("/shop", "text/html"));
    overload();

    assertThat(isHeld(early, "/shop")).isFalse();
    assertThat(isHeld(new Browser("192.0.2.1"), "/shop")).isTrue();
    assertThat(isHeld(early, "/shop")).isFalse();
  }

  /** Few enough come that the overload is mostly noticed between two of them. */
  @ParameterizedTest
  @ValueSource(ints = {90, 110, 130, 150})
  void browsersThatWaitedWhenASlowRushBecameAnOverloadGetAPlace(int millisApart) {
    var visits = new ArrayList<Site.Visit>();
    for (Browser browser : crowd.subList(0, 200)) {
      Site.Visit visit = site.begin(browser.request("/shop", "text/html"));
      var unused = visit.decided.thenRun(() -> site.time.after(500_000_000, visit::end));
      visits.add(visit);
      site.time.advance(ofMillis(millisApart));
    }

    assertThat(visits)
        .filteredOn(visit -> visit.decided.isDone())
        .map(visit -> visit.header("Governor-Refusal"))
        .containsOnly(null, "waiting-room");
  }

  @Test
  void anOfficeKeepsAsManyVisitorsAsItHad() {
    for (int i = 0; i < 20; i++) {
      isHeld(new Browser("192.0.2.1"), "/shop");
      isHeld(Browser.numbered(i), "/shop");
    }
    overload();

    assertThat(
            IntStream.range(0, 60).filter(i -> !isHeld(new Browser("192.0.2.1"), "/shop")).count())
        .isBetween(12L, 20L);
  }

  @Test
  void aSessionOrAnAccountThatWasServedStaysInAtAnotherAddress() {
    var home = new Browser("192.0.2.1");
    home.cookies.put("JSESSIONID", "A1");
    isHeld(home, "/shop");
    var proxy = new Browser("10.9.9.9");
    run(
        proxy,
        proxy
            .request("/shop", "text/html")
            .with("X-Forwarded-For", "192.0.2.2")
            .with("X-User", "ana"));
    overload();
    var away = new Browser("192.0.2.3");
    away.cookies.put("JSESSIONID", "A1");
    var invented = new Browser("192.0.2.3");
    invented.cookies.put("JSESSIONID", "A2");

    assertThat(isHeld(away, "/shop")).isFalse();
    assertThat(isHeld(invented, "/shop")).isTrue();
    assertThat(
            run(
                    proxy,
                    proxy
                        .request("/shop", "text/html")
                        .with("X-Forwarded-For", "192.0.2.4")
                        .with("X-User", "ana"))
                .status())
        .isEqualTo(200);
  }

  @Test
  void theRoomEndsWithTheOverload() {
    overload();
    site.time.advance(ofSeconds(30));
    var later = Browser.numbered(1);

    assertThat(isHeld(later, "/shop")).isFalse();
    assertThat(later.cookies).isEmpty();
    assertThat(site.room.status().active()).isFalse();
  }

  @Test
  void whoeverGotInAsALineEndedStaysInWhenTheNextBegins() {
    overload();
    var patient = Browser.numbered(1);
    assertThat(isHeld(patient, "/shop")).isTrue();
    site.time.advance(ofSeconds(30));
    assertThat(isHeld(patient, "/shop")).isFalse();
    overload();
    Site.Visit visit = run(patient, patient.request("/shop", "text/html"));

    assertThat(visit.status()).isEqualTo(200);
    assertThat(site.room.status().active()).isTrue();
  }

  @Test
  void aCrawlerThatAsksForLittleDoesNotKeepTheLineGoing() {
    overload();
    for (int i = 0; i < 400; i++) {
      isHeld(Browser.numbered(10_000 + i), "/shop");
      site.time.advance(ofMillis(100));
    }
    site.time.advance(ofSeconds(1));

    assertThat(site.room.status().active()).isFalse();
  }

  @Test
  void workEarnsAPlaceAheadOfThoseWhoDidNone() throws IOException, NoSuchAlgorithmException {
    site = new Site(CONF + "waiting-room.challenge = proof-of-work");
    assertThat(isHeld(Browser.numbered(2), "/shop")).as("in calm").isFalse();
    overload();
    var worker = Browser.numbered(1);
    Map<String, Object> told = Json.fields(run(worker, worker.request("/app", "*/*")).body());
    var challenge = (Map<?, ?>) told.get("challenge");
    String cookie = (String) challenge.get("cookie");
    String proof = challenge.get("token") + "." + solve(challenge);

    var thief = Browser.numbered(3);
    thief.cookies.put(cookie, proof);
    assertThat(isHeld(thief, "/shop")).isTrue();
    assertThat(isHeld(thief, "/shop")).as("another's proof").isTrue();
    worker.cookies.put(cookie, proof + "1");
    assertThat(isHeld(worker, "/shop")).as("a wrong answer").isTrue();
    worker.cookies.put(cookie, proof);
    assertThat(secondsUntilIn(worker)).isLessThan(3);
    assertThat(secondsUntilIn(thief)).as("with no work").isBetween(3, 59);
  }

  private int secondsUntilIn(Browser browser) {
    int seconds = 0;
    for (; seconds < 60 && isHeld(browser, "/shop"); seconds++) {
      site.time.advance(ofSeconds(1));
    }
    return seconds;
  }

  /** Five times too many come for three seconds, and come back when they are told. */
  private void overload() {
    isHeld(crowd.get(arrived++), "/app");
    for (int i = 0; i < 600; i++) {
      visit(crowd.get(arrived++), i % 2 == 0 ? "/shop" : "/app");
      site.time.advance(ofMillis(5));
    }
    site.time.advance(ofMillis(1500));
    assertThat(site.room.status().waiting()).isGreaterThan(100);
  }

  private void visit(Browser browser, String path) {
    Site.Visit visit = site.begin(browser.request(path, "text/html"));
    var unused =
        visit.decided.thenRun(
            () -> {
              browser.keepCookieOf(visit);
              if (visit.status() == 200) {
                site.time.after(ofMillis(50).toNanos(), visit::end);
              } else {
                long seconds = Long.parseLong(visit.header("Retry-After"));
                site.time.after(seconds * 1_000_000_000, () -> visit(browser, path));
              }
            });
  }

  private boolean isHeld(Browser browser, String path) {
    Site.Visit visit = run(browser, browser.request(path, "text/html"));
    assertThat(visit.header("Governor-Refusal")).isIn(null, "waiting-room");
    return visit.status() != 200;
  }

  private Site.Visit run(Browser browser, PlainRequest request) {
    Site.Visit visit = site.begin(request);
    while (!visit.decided.isDone()) {
      site.time.advance(ofMillis(5));
    }
    site.time.advance(ofMillis(visit.status() == 200 ? 50 : 5));
    visit.end();
    return browser.keepCookieOf(visit);
  }

  private static int solve(Map<?, ?> challenge) throws NoSuchAlgorithmException {
    var sha = MessageDigest.getInstance("SHA-256");
    byte[] wanted = HexFormat.of().parseHex((String) challenge.get("hash"));
    return IntStream.range(0, (Integer) challenge.get("max"))
        .filter(
            n ->
                Arrays.equals(
                    wanted, sha.digest((challenge.get("salt") + "" + n).getBytes(US_ASCII))))
        .findFirst()
        .orElseThrow();
  }
}
