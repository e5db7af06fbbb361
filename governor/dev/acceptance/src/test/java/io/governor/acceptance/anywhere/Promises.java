package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** What Governor promises wherever it runs. Each subclass starts one server for all of it. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class Promises implements LifecyclePromises, CapacityPromises, LimitPromises {
  /** These tests come after all that need the first rules. */
  static final int AFTER_THE_EDIT = Order.DEFAULT + 10;

  static final int LAST = Integer.MAX_VALUE;

  final Site site = new Site();

  /** Writes the conf and starts the server. */
  abstract void start() throws Exception;

  /** Where the conf's relative paths start, in the site's folder. */
  String confFolder() {
    return "";
  }

  @Override
  public Site site() {
    return site;
  }

  @BeforeAll
  @Timeout(90)
  void open() throws Exception {
    site.folder.write(confFolder() + "no-reviews.json", "[]");
    start();
    site.awaitReady();
  }

  @AfterEach
  void everyPermitAndPlaceComesBack() {
    if (site.process().isAlive()) {
      site.awaitIdle();
    }
  }

  @AfterAll
  void close() {
    site.close();
  }

  @Test
  void hiddenPathReachesTheApplicationOnceAndAsThePlainOne() {
    String hidden = passFor("/buy");

    assertThat(site.post("/buy", "").statusCode()).isEqualTo(404);
    assertThat(site.post(hidden, "item=7").body().lines())
        .contains("uri=/app/buy", "url=" + site.http.uri("/app/buy"), "body=item=7");
    assertThat(site.post(hidden, "").statusCode()).isEqualTo(403);
    assertThat(site.post(passFor("/buy") + "?async", "").body().lines()).contains("uri=/app/buy");
    assertThat(site.status("/.governor/gate.js")).isEqualTo(200);
  }

  @Test
  void requestsForAColdPageMakeOneCall() {
    var first = site.hold("/catalogue", "cold");
    var others = atOnce(3, "/catalogue?hold=cold");
    Http.eventually(() -> site.waiting() == 3);
    site.release("cold");

    assertThat(others).allMatch(other -> other.join().body().equals(first.join().body()));
    assertThat(site.get("/catalogue?hold=cold").headers().firstValue("Age")).isPresent();
    assertThat(site.count("cold")).isEqualTo(1);
  }

  @Test
  void membersPageIsNotCached() {
    assertThat(inTurn(2, "/members/catalogue?tag=own", as("ana"))).containsOnly(200);

    assertThat(site.count("own")).isEqualTo(2);
    assertThat(site.status("/members/catalogue?tag=own")).isEqualTo(401);
  }

  @Test
  void fallbackStandsInForARefusal() {
    var holder = site.hold("/one/page?who=reader", "reviews");
    var fallback = site.get("/one/reviews?who=reader");
    site.release("reviews");

    assertThat(fallback.statusCode()).isEqualTo(200);
    assertThat(fallback.body()).isEqualTo("[]");
    assertThat(holder.join().statusCode()).isEqualTo(200);
  }

  @Test
  void withoutPressureOnlyWhatIsSwitchedOffIsRefused() {
    assertThat(site.status("/retired/page")).isEqualTo(503);
    assertThat(site.status("/suggestions")).isEqualTo(200);
    assertThat(site.get("/tricks/pressure").body()).isEqualTo("false");
  }

  @Test
  void adminPortShowsRefusals() {
    inTurn(3, "/counted/twice?who=watched");

    assertThat(site.admin.metric("governor_refusals_total", "rule=\"twice\"")).isPositive();
    assertThat(site.admin.get("/status").body()).contains("\"twice\"");
    assertThat(site.admin.get("/").body()).contains("<html");
  }

  @Test
  void accessLogTellsWhatRefused() {
    site.status("/retired/logged");
    inTurn(3, "/counted/twice?who=logged");
    var holder = site.hold("/one/page?who=logged", "logged");
    site.status("/one/page?who=logged");
    site.release("logged");
    holder.join();

    Http.eventually(
        () ->
            site.loggedRefusals()
                .containsAll(
                    List.of(
                        "switch /app/retired/* switched-off",
                        "limit twice over-rate",
                        "bulkhead one queue-full")));
  }

  @Test
  @Order(AFTER_THE_EDIT)
  void editAppliesAndForgetsNoChargeOrPermit() {
    var holder = site.hold("/one/page?who=editor", "edit");
    site.change(Rules.EDITED);

    assertThat(site.running("one")).isEqualTo(1);
    assertThat(site.status("/one/page?who=editor")).isEqualTo(200);
    site.release("edit");
    assertThat(holder.join().statusCode()).isEqualTo(200);
    assertThat(site.charges("editor")).isEqualTo(2);
  }

  @Test
  @Order(AFTER_THE_EDIT + 1)
  void underPressureARouteIsShedAndTheApplicationCanTell() {
    site.change(Rules.EDITED);

    assertThat(site.status("/suggestions")).isEqualTo(503);
    assertThat(site.get("/tricks/pressure").body()).isEqualTo("true");
  }

  @Test
  @Order(AFTER_THE_EDIT + 1)
  void accountCanBeASessionsAttribute() {
    site.change(Rules.EDITED);

    assertThat(
            List.of(
                site.status("/basket", signIn("kai")),
                site.status("/basket", signIn("kai")),
                site.status("/basket", signIn("kai")),
                site.status("/basket", signIn("lu"))))
        .containsExactly(200, 200, 429, 200);
  }

  @Test
  @Order(AFTER_THE_EDIT + 1)
  void filtersRedirectIsChargedAndLeavesRefusalsTheirHeaders() {
    site.change(Rules.EDITED);
    String[] session = signIn("pia");

    assertThat(inTurn(2, "/basket/redirected", session)).containsOnly(302);
    var refusal = site.get("/basket", session);
    assertThat(refusal.statusCode()).isEqualTo(429);
    assertThat(refusal.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
  }

  @Test
  @Order(AFTER_THE_EDIT + 2)
  void filterThatServesPagesHasTheLimitsByAccountCheckedAheadOfItFromThenOn() {
    site.change(Rules.EDITED);

    assertThat(inTurn(3, "/basket/answered", signIn("noor"))).containsExactly(200, 200, 429);
    assertThat(inTurn(3, "/basket", signIn("omar"))).containsExactly(200, 200, 429);
  }

  @Test
  @Order(AFTER_THE_EDIT + 3)
  void accountInATrustedProxysHeaderCountsAlsoWhereTheServerReadsForwardedHeadersItself() {
    site.change(Rules.EDITED + "clients.account = \"header:X-User\"");

    assertThat(
            Stream.of(1, 2, 3)
                .map(
                    n ->
                        site.status(
                            "/basket", "X-User", "uma", "X-Forwarded-For", "203.0.113." + n)))
        .containsExactly(200, 200, 429);
  }

  @Test
  @Order(AFTER_THE_EDIT + 3)
  void newcomerWaitsInLineAndNeitherTheApplicationNorACacheGetsTheCookie() {
    site.change(Rules.EDITED + "waiting-room.max-visitors = 1");
    var entry = site.get("/tricks/cookies", browser("203.0.113.101", "a=1"));
    List<String> cookies = entry.headers().allValues("Set-Cookie");
    String ours = cookies.get(1).replaceFirst(";.*", "");

    assertThat(cookies).hasSize(2).startsWith("own=1");
    assertThat(entry.headers().allValues("Cache-Control")).containsExactly("no-store");
    var inside = site.get("/tricks/cookies", browser("203.0.113.101", ours + "; a=1"));
    assertThat(inside.body()).isEqualTo("a=1 1");
    assertThat(inside.headers().allValues("Cache-Control")).containsExactly("public, max-age=60");
    var waiting = site.get("/tricks/cookies", browser("203.0.113.102", "a=1"));
    assertThat(waiting.statusCode()).isEqualTo(503);
    assertThat(waiting.body()).contains("You are in line");
    assertThat(waiting.headers().firstValue("Set-Cookie")).isPresent();
  }

  private static String[] browser(String address, String cookies) {
    return new String[] {"Accept", "text/html", "X-Forwarded-For", address, "Cookie", cookies};
  }

  /** Stops the server with SIGTERM, while one request runs and a limit delays others. */
  void assertStopAnswersEverybody() {
    site.change(
        Rules.EDITED
            + """
            limits.paced { rate = "1/h", burst = 10, algorithm = leaky-bucket }
            routes += { match = "/app/paced", limits = [paced] }
            """);
    assertThat(site.status("/paced")).isEqualTo(200);
    var delayed = atOnce(Rules.MOST_BLOCKED, "/paced");
    Http.eventually(() -> site.waiting() == Rules.MOST_BLOCKED);
    var running = site.begin("/deep?tag=leaving&sleep=700");
    Http.eventually(() -> site.count("leaving") == 1);

    site.process().signal("TERM");

    assertThat(running.join().statusCode()).isEqualTo(200);
    assertThat(statuses(delayed)).containsOnly(503);
    site.process().kill();
  }

  /** Starts a new session, and gives its header. */
  String[] signIn(String user) {
    return sessionOf(site.get("/tricks/sign-in?" + user));
  }

  static String[] sessionOf(HttpResponse<String> response) {
    String cookie = response.headers().firstValue("Set-Cookie").orElseThrow();
    return new String[] {"Cookie", cookie.replaceFirst(";.*", "")};
  }
}
