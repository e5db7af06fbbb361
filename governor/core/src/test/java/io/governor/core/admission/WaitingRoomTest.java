package io.governor.core.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.cache.RequestReads;
import io.governor.core.http.Json;
import io.governor.core.http.Reply;
import io.governor.core.policy.Policies;
import io.governor.core.time.ManualTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The line that written settings make. {@link CrowdTest} has the one that an overload makes. */
class WaitingRoomTest {
  private static final String SECRET = "secret = abcdefghijklmnopqrstuvwxyz0123456789\n";
  private static final String ONE_SEAT =
      SECRET + "waiting-room { max-visitors = 1, idle = 1min }\n";

  private final Browser first = Browser.numbered(1);
  private final Browser second = Browser.numbered(2);
  private final Browser third = Browser.numbered(3);

  @Test
  void inCalmNoResponseGainsAHeader() {
    var site = new Site("");
    for (int i = 0; i < 3; i++) {
      Site.Visit visit = first.open(site);

      assertThat(visit.status()).isEqualTo(200);
      assertThat(visit.admission.headers()).isEmpty();
      assertThat(visit.admission.visitorCookie()).isNull();
    }
  }

  @Test
  void newcomersWaitInOrderHoweverOftenTheyAsk() {
    Site site = full(ONE_SEAT);
    for (int i = 0; i < 60; i++) {
      assertThat(third.place(site)).isEqualTo(2);
      assertThat(i % 5 == 0 ? second.place(site) : 1).isEqualTo(1);
      site.time.advance(ofSeconds(1));
    }
    site.time.advance(ofMillis(100));

    assertThat(third.place(site)).isEqualTo(2);
    assertThat(second.place(site)).isZero();
    assertThat(third.place(site)).isEqualTo(1);
    assertThat(first.place(site)).as("idle for too long").isEqualTo(2);
  }

  @Test
  void seatsAreFilledThoughAllGiveUpAfterTheSameTime() {
    var site = new Site(SECRET + "waiting-room { max-visitors = 3, idle = 10s }");
    var waiting = new ArrayList<Browser>();
    int enteredLate = 0;
    for (int second = 0; second < 120; second++) {
      for (int i = 0; i < 20; i++) {
        waiting.add(Browser.numbered(10 + 20 * second + i));
      }
      waiting.subList(0, Math.max(0, waiting.size() - 100)).clear();
      int before = waiting.size();
      waiting.removeIf(browser -> browser.place(site) == 0);
      enteredLate += second >= 60 ? before - waiting.size() : 0;
      site.time.advance(ofSeconds(1));
    }

    assertThat(enteredLate).as("of a possible 18").isGreaterThan(8);
  }

  @Test
  void thePageRefreshesItselfAndIsNeverKept() {
    Site site = full(ONE_SEAT + "overload-status = 429");
    Site.Visit page = Browser.numbered(4).open(site);

    assertThat(page.status()).isEqualTo(429);
    assertThat(page.header("Cache-Control")).isEqualTo("no-store");
    assertThat(page.header("Governor-Refusal")).isEqualTo("waiting-room");
    assertThat(page.header("Set-Cookie")).startsWith("governor-visit-").contains("HttpOnly");
    assertThat(page.body())
        .contains("content=\"" + page.header("Retry-After") + ";url=", "<dd>3</dd>", "in 3 minutes")
        .doesNotContain("{{");
    assertThat(
            second
                .send(site, second.request("/", "text/html").with("Accept-Language", "zh-CN"))
                .body())
        .contains("lang=\"zh\"", "您正在排队");
  }

  @Test
  void theSiteCanReplaceThePage(@TempDir Path folder) {
    Policies.save(folder, "pages/waiting.html", "{{refresh}}No. {{place}}, {{when}}");
    var site = new Site(Policies.in(folder, ONE_SEAT + "pages.folder = pages"));
    first.open(site);
    site.time.advance(ofMillis(100));

    assertThat(second.open(site).body()).startsWith("<meta").endsWith("No. 1, in 60 s");
  }

  @Test
  void onlyPagesWaitUnlessARouteSaysOtherwise() throws IOException {
    Site site =
        full(
            ONE_SEAT
                + """
                clients.unlimited = ["192.0.2.1"]
                routes = [
                  { match = "/api/*", waiting-room = true }
                  { match = "/feed", waiting-room = false }
                  { match = "/health", exempt = true }
                  { match = "/pay", priority = critical }
                ]
                """);

    assertThat(List.of("/feed", "/health", "/pay"))
        .allMatch(p -> third.open(site, p).status() == 200);
    assertThat(new Browser("192.0.2.1").place(site)).isZero();
    assertThat(site.send(third.request("/logo.png", "image/*")).status()).isEqualTo(200);
    assertThat(site.send(Site.post("/").with("Accept", "text/html")).status()).isEqualTo(200);
    assertThat(Json.fields(site.send(third.request("/api/cart", "application/json")).body()))
        .containsEntry("reason", "in-line")
        .containsEntry("place", 2)
        .containsEntry("expected-wait", 120)
        .containsKey("retry-after");
  }

  @Test
  void aCookieThatIsChangedInAnyPlaceIsANewcomer() {
    Site site = full(ONE_SEAT);
    var cookie = first.cookies.entrySet().iterator().next();
    var wrong =
        new ArrayList<>(
            List.of("", "x", "=".repeat(60), "é".repeat(60), cookie.getValue() + "AAAA"));
    for (int i = 0; i < cookie.getValue().length(); i++) {
      var edited = new StringBuilder(cookie.getValue());
      edited.setCharAt(i, edited.charAt(i) == 'A' ? 'B' : 'A');
      wrong.add(edited.toString());
    }
    for (String value : wrong) {
      var forger = Browser.numbered(9);
      forger.cookies.put(cookie.getKey(), value);

      assertThat(forger.place(site)).as(value).isGreaterThan(2);
    }
  }

  @Test
  void copiesOfACookieAreOneVisitor() {
    Site site = full(ONE_SEAT);
    var copy = Browser.numbered(9);
    copy.cookies.putAll(third.cookies);

    assertThat(copy.place(site)).isEqualTo(2);
    assertThat(site.room.status().waiting()).isEqualTo(2);
    copy.cookies.putAll(first.cookies);
    assertThat(copy.place(site)).isZero();
    assertThat(site.room.status().inside()).isEqualTo(1);
  }

  @Test
  void anAddressThatCollectsCookiesGetsFewGoodPlaces() {
    Site site = full(ONE_SEAT);
    List<Browser> hoard = IntStream.range(0, 200).mapToObj(i -> new Browser("192.0.2.7")).toList();
    hoard.forEach(one -> one.open(site));
    hoard.forEach(one -> one.open(site));
    site.time.advance(ofMillis(100));

    assertThat(Browser.numbered(4).place(site)).isEqualTo(2 + 10 + 1);
    assertThat(hoard.stream().map(one -> one.place(site))).doesNotHaveDuplicates();
  }

  @Test
  void aPlaceLastsUntilIdleAfterItsTurn() {
    Site site = full(ONE_SEAT);
    var late = Browser.numbered(4);
    late.open(site);
    keep(site, 180, first, second, late);

    assertThat(third.place(site)).as("its turn has not come").isEqualTo(2);
    keep(site, 50, first, late);
    assertThat(third.place(site)).as("it has missed its turn").isEqualTo(1);
    keep(site, 90, first, late);
    assertThat(third.place(site)).as("that was long ago").isEqualTo(2);
  }

  @Test
  void placesAndVisitorsOutlastARestartWithTheSameSecret() {
    Site old = full(ONE_SEAT);
    var site = new Site(Policies.of(ONE_SEAT), old.time, 1, 2);

    assertThat(first.place(site)).isZero();
    third.open(site);
    assertThat(List.of(second.place(site), third.place(site))).containsExactly(1, 2);
  }

  @Test
  void aRestartUnderALineDoesNotGiveAwayTheSeatsOfThoseInside() {
    Site old = full(ONE_SEAT);
    old.time.advance(ofSeconds(1));
    var site = new Site(Policies.of(ONE_SEAT), old.time, 1, 2);

    assertThat(second.place(site)).as("before the one inside has asked again").isEqualTo(1);
    site.time.advance(ofSeconds(59));
    assertThat(second.place(site)).isEqualTo(1);
    site.time.advance(ofSeconds(1));
    assertThat(second.place(site)).isZero();
  }

  @Test
  void aRestartWithSeatsToSpareGivesOutOnlyThose() {
    String conf = SECRET + "waiting-room { max-visitors = 3, idle = 1min }";
    var old = new Site(conf);
    assertThat(List.of(first, second)).allMatch(one -> one.place(old) == 0);
    old.time.advance(ofSeconds(1));
    var site = new Site(Policies.of(conf), old.time, 1, 2);

    assertThat(List.of(second.place(site), third.place(site))).containsExactly(0, 0);
    assertThat(Browser.numbered(4).open(site).status()).isEqualTo(503);
    assertThat(first.place(site)).isZero();
  }

  @Test
  void aPlaceFromLongBeforeARestartKeepsNobodyOut() {
    Site old = full(ONE_SEAT);
    old.time.advance(ofMinutes(10));

    assertThat(second.place(new Site(Policies.of(ONE_SEAT), old.time, 1, 2))).isZero();
  }

  @Test
  void nodesThatEachKeepTheirOwnVisitorsStayWithinTheCap() {
    List<Site> nodes = nodes(3, SECRET + "waiting-room.max-visitors = 10");

    assertThat(IntStream.range(0, 30).filter(i -> Browser.numbered(i).place(nodes.get(i % 3)) == 0))
        .hasSize(9);
  }

  @Test
  void nodesShowAboutTheTruePlaceThoughEachHasSeenEveryWaiter() {
    List<Site> nodes = nodes(3, SECRET + "waiting-room { max-visitors = 30, idle = 4s }");
    List<Browser> all = IntStream.range(0, 150).mapToObj(Browser::numbered).toList();
    ManualTime time = nodes.get(0).time;
    var random = new SplittableRandom(1);
    var shown = new int[all.size()];
    for (int i = 0; i < all.size(); i++) {
      keepAsking(all.get(i), i, nodes, random, shown);
      time.advance(ofMillis(1));
    }
    time.advance(ofMillis(3800));

    // Thirty are in, so the last twenty have the places 101 to 120.
    assertThat(IntStream.of(shown).skip(130).average().orElseThrow()).isBetween(90.0, 130.0);
  }

  @Test
  void nodesWithNoCommonSecretKeepCookiesOfTheirOwn() {
    var one = new Site("waiting-room.max-visitors = 1");
    var other = new Site("waiting-room.max-visitors = 1");

    assertThat(List.of(one, other, one, other)).allMatch(site -> first.place(site) == 0);
    assertThat(first.cookies).hasSize(2);
  }

  @Test
  void nodesShareTheSeatsAndHonourEachOthersVisitors() {
    List<Site> nodes = nodes(2, SECRET + "waiting-room.max-visitors = 6");
    ManualTime time = nodes.get(0).time;
    List<Browser> all = IntStream.range(0, 20).mapToObj(Browser::numbered).toList();
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < all.size(); i++) {
        assertThat(all.get(i).place(nodes.get((i + round) % 2)) == 0).isEqualTo(i < 6);
        time.advance(ofMillis(10));
      }
    }
  }

  @Test
  void thoseWhoComeEarlyAreShuffledAndLaterOnesFollow() {
    var site =
        new Site(
            "waiting-room { max-visitors = 1, opens = \""
                + ManualTime.START.plusSeconds(30)
                + "\" }");
    List<Browser> early = IntStream.range(10, 110).mapToObj(Browser::numbered).toList();
    for (Browser one : early) {
      assertThat(one.open(site).body()).contains("We open soon");
      site.time.advance(ofMillis(100));
    }
    keep(site, 21, early.toArray(Browser[]::new));
    List<Integer> places = early.stream().map(one -> one.place(site)).toList();

    assertThat(places.stream().sorted())
        .containsExactlyElementsOf(IntStream.range(0, 100).boxed().toList());
    assertThat(places.subList(0, 50).stream().filter(place -> place < 50).count())
        .isBetween(15L, 35L);
    assertThat(first.place(site)).isEqualTo(100);
  }

  @Test
  void aGateGivesItsPassesInTheOrderOfTheLine() {
    Site site =
        full(
            ONE_SEAT
                + "gates.sale.captcha = off, routes = [{ match = \"POST /buy\", gate = sale }]");
    String gate = "/.governor/gates/sale";

    assertThat(site.send(first.request(gate, "*/*")).status()).isEqualTo(200);
    assertThat(site.send(third.request(gate, "*/*")).body()).contains("\"place\":2");
    assertThat(site.send(Site.post(gate)).body()).contains("\"place\":3");
    assertThat(site.send(third.request(gate + "/state", "*/*")).status()).isEqualTo(200);
  }

  @Test
  void aClosedLineShowsItsMessageAndKeepsThoseInside() {
    Site old = full(ONE_SEAT);
    String closed = SECRET + "waiting-room.closed = \"Sold <out> {{place}}\"";
    var site = new Site(Policies.of(closed), old.time, 1, 2);
    Site.Visit page = second.open(site);

    assertThat(page.status()).isEqualTo(503);
    assertThat(page.body()).contains("Sold &lt;out&gt; &#123;{place}}").doesNotContain("refresh");
    assertThat(page.header("Retry-After")).asInt().isGreaterThanOrEqualTo(15);
    assertThat(first.place(site)).isZero();
    assertThat(Browser.numbered(1).place(new Site("waiting-room.closed = false"))).isZero();
  }

  @Test
  void theCacheComesFirstAndNeverSeesTheCookie() {
    Site site =
        full(ONE_SEAT + "routes = [{ match = \"/item\", cache { ttl = 1s, stale = 1min } }]");
    Site.Visit fill = site.begin(first.request("/item", "text/html"));
    fill.admission
        .fill()
        .offer(
            new Reply(200, List.of(), "item".getBytes(UTF_8)), new RequestReads(Set.of(), false));
    fill.end();

    assertThat(second.open(site, "/item").body()).isEqualTo("item");
    site.time.advance(ofSeconds(2));
    Site.Visit stale = Browser.numbered(4).open(site, "/item");
    assertThat(stale.body()).isEqualTo("item");
    assertThat(stale.header("Cache-Control")).as("it sets the cookie").isEqualTo("no-store");
  }

  @Test
  void aDryRunCountsAndHoldsNobody() {
    var site = new Site(ONE_SEAT + "mode = dry-run");

    assertThat(List.of(first, first, second))
        .allMatch(one -> one.place(site) == 0 && one.cookies.isEmpty());
    assertThat(site.observed).containsExactly("would refuse waiting-room waiting-room 10.1.0.2");
  }

  @Test
  void mistakesAreNamed() {
    assertThat(Policies.mistakeIn("waiting-room.idle = 0"))
        .contains("waiting-room.idle", "from 1s");
    assertThat(Policies.mistakeIn("waiting-room.opens = noon"))
        .contains("not a time with an offset");
    assertThat(Policies.mistakeIn("waiting-room.opens = \"9999-01-01T00:00:00Z\""))
        .contains("waiting-room.opens");
    assertThat(Policies.mistakeIn("waiting-room.max-visitors = 0")).contains("from 1 to");
  }

  /** The first browser is inside, and the other two wait. */
  private Site full(String conf) {
    var site = new Site(conf);
    site.time.advance(ofMillis(1));
    assertThat(List.of(first.place(site), second.place(site), third.place(site)))
        .containsExactly(0, 1, 2);
    return site;
  }

  private static List<Site> nodes(int count, String conf) {
    var time = new ManualTime();
    return IntStream.range(0, count)
        .mapToObj(i -> new Site(Policies.of(conf), time, count, i))
        .toList();
  }

  /** The browser asks any node whenever it is told to, until it is in. */
  private static void keepAsking(
      Browser browser, int number, List<Site> nodes, SplittableRandom random, int[] shown) {
    Site node = nodes.get(random.nextInt(nodes.size()));
    Site.Visit visit = browser.open(node);
    shown[number] = Browser.placeOn(visit);
    if (visit.status() != 200) {
      long nanos = ofSeconds(Long.parseLong(visit.header("Retry-After"))).toNanos();
      node.time.after(nanos, () -> keepAsking(browser, number, nodes, random, shown));
    }
  }

  /** These browsers ask once a second. */
  private static void keep(Site site, int seconds, Browser... browsers) {
    for (int i = 0; i < seconds; i++) {
      List.of(browsers).forEach(one -> one.open(site));
      site.time.advance(ofSeconds(1));
    }
  }
}
