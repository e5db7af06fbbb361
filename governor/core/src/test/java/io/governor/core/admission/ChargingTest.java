package io.governor.core.admission;

import static io.governor.core.admission.Site.WAITS;
import static io.governor.core.admission.Site.get;
import static io.governor.core.admission.Site.post;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.core.admission.Site.Visit;
import io.governor.core.http.PlainRequest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChargingTest {
  private static final String WIDE = "{ match = \"/*\", limits = [wide] }";
  private static final String NARROW = "{ match = \"/order\", limits = [narrow, wide] }";

  @ParameterizedTest
  @ValueSource(strings = {WIDE + "," + NARROW, NARROW + "," + WIDE})
  void eachLimitIsChargedOnceAndARefusalChargesNone(String routes) {
    var site =
        new Site("limits { wide.rate = 10/h, narrow.rate = 2/h }, routes = [" + routes + "]");
    assertThat(site.statuses(5, get("/order"))).containsExactly(200, 200, 429, 429, 429);
    assertThat(site.statuses(10, get("/other"))).filteredOn(status -> status == 200).hasSize(8);
  }

  @ParameterizedTest
  @CsvSource({"1/200ms, 1", "1/1200ms, 2", "1/2s, 2", "1/30s, 30"})
  void retryAfterIsTheLongestWaitRoundedUp(String rate, int seconds) {
    var site =
        new Site(
            "limits { wide.rate = 1/100ms, narrow.rate = %s }, routes = [%s]"
                .formatted(rate, NARROW));
    site.send(get("/order"));
    Visit refused = site.send(get("/order"));
    assertThat(refused.header("Retry-After")).isEqualTo("" + seconds);
    assertThat(refused.header("Cache-Control")).isEqualTo("no-store");
    assertThat(refused.body()).contains("\"rule\":\"narrow\"");

    site.time.advance(ofSeconds(seconds));
    assertThat(site.send(get("/order")).status()).isEqualTo(200);
  }

  @Test
  void servedAndRefusedRequestsAreToldTheirLimits() {
    Site site = limited("rate = 1/min", "");
    Visit served = site.send(get("/"));
    assertThat(served.header("RateLimit-Policy")).isEqualTo("\"api\";q=1;w=60");
    assertThat(served.header("RateLimit")).startsWith("\"api\";a=0;w=60");
    assertThat(site.send(get("/")).header("RateLimit")).startsWith("\"api\";a=0;w=60");
  }

  @Test
  void refusalTellsNoBalanceOfALimitThatWasRefunded() {
    var site =
        new Site(
            """
      limits { wide.rate = 9/min, tight.rate = 1/min }
      routes = [{ match = "/*", limits = [wide, tight] }]
      """);
    site.send(get("/"));
    Visit refused = site.send(get("/"));
    assertThat(refused.header("RateLimit")).contains("tight").doesNotContain("wide");
    assertThat(refused.header("RateLimit-Policy")).contains("tight", "wide");
  }

  @Test
  void preflightIsNotChargedToARouteForPost() {
    var site = new Site("limits.a.rate = 1/h, routes = [{ match = \"POST /order\", limits = a }]");
    assertThat(site.statuses(3, PlainRequest.of("OPTIONS", "/order"))).containsOnly(200);
    assertThat(site.statuses(2, post("/order"))).containsExactly(200, 429);
  }

  @Test
  void costAppliesOnlyToTheLimitsOnItsRoute() {
    var site =
        new Site(
            """
            limits { wide.rate = 3/h, narrow.rate = 10/h }
            routes = [%s, { match = "/upload", limits = [narrow], cost = 5 }]
            """
                .formatted(WIDE));
    assertThat(site.statuses(3, post("/upload"))).containsExactly(200, 200, 429);
    assertThat(site.statuses(2, get("/"))).containsExactly(200, 429);
  }

  @Test
  void bodyIsChargedByItsLengthAndOneThatCanNeverFitGets413() {
    Site site = limited("rate = 1000/h", "cost = content-length");
    Visit tooLarge = site.send(post("/").with("Content-Length", "1001"));
    assertThat(tooLarge.status()).isEqualTo(413);
    assertThat(tooLarge.header("Retry-After")).isNull();
    assertThat(site.statuses(3, post("/").with("Content-Length", "500")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void bodyOfUnknownLengthTakesAWholeBucket() {
    Site site = limited("rate = 1000/h", "cost = content-length");
    assertThat(site.send(post("/").with("Transfer-Encoding", "chunked")).status()).isEqualTo(200);
    assertThat(site.send(post("/")).status()).isEqualTo(429);
  }

  @Test
  void waitDelaysInTurnAndRefusesWhatWouldTakeLonger() {
    Site site = limited("rate = 1/s, wait = 2s", "");
    List<Visit> visits = site.begin(4, get("/"));
    site.time.advance(ofMillis(999));
    assertThat(visits).map(Visit::status).containsExactly(200, WAITS, WAITS, 429);
    site.time.advance(ofMillis(1));
    assertThat(visits).map(Visit::status).containsExactly(200, 200, WAITS, 429);
    site.time.advance(ofSeconds(1));
    assertThat(visits).map(Visit::status).containsExactly(200, 200, 200, 429);
  }

  @Test
  void delayedRequestThatLeavesOrFindsNoRoomIsNotCharged() {
    Site site = limited("rate = 1/s, wait = 1min", "");
    assertThat(site.statuses(3, get("/"))).containsExactly(200, WAITS, WAITS);
    site.waitSlots.resize(0);
    assertThat(site.send(get("/")).status()).isEqualTo(429);
    assertThat(site.holdsNothing()).isTrue();
    site.time.advance(ofSeconds(1));
    assertThat(site.send(get("/")).status()).isEqualTo(200);
  }

  @Test
  void concurrentCapsRunningRequestsAndItsWaitEnds() {
    Site site = limited("concurrent = 1, wait = 1s", "");
    List<Visit> visits = site.begin(3, get("/"));
    assertThat(visits).map(Visit::status).containsExactly(200, WAITS, WAITS);
    visits.get(0).end();
    site.time.advance(ofMillis(1200));
    assertThat(visits).map(Visit::status).containsExactly(200, 200, 429);
  }

  @Test
  void denyWinsOverUnlimitedExemptAndDryRun() {
    var site =
        new Site(
            """
            mode = dry-run
            clients { trusted-proxies = "127.0.0.1", unlimited = "192.0.2.0/24", deny = "192.0.2.7" }
            routes = [{ match = "/health", exempt = true }]
            """);
    Visit denied = site.send(get("/health").with("X-Forwarded-For", "192.0.2.7"));
    assertThat(denied.status()).isEqualTo(403);
    assertThat(denied.header("Retry-After")).isNull();
    assertThat(site.send(get("/").from("192.0.2.8")).status()).isEqualTo(200);
  }

  @Test
  void unlimitedSkipsLimitsButNotBulkheads() {
    var site =
        new Site(
            """
            clients.unlimited = "127.0.0.0/8", limits.wide.rate = 1/h
            bulkheads.workers { max = 2, wait = 0s }, routes = [%s]
            """
                .formatted(WIDE));
    assertThat(site.begin(3, get("/"))).map(Visit::status).containsExactly(200, 200, 503);
  }

  @Test
  void refusalByABulkheadGivesBackTheChargesAndThePass() throws IOException {
    var site =
        new Site(
            """
            limits { a.rate = 1/h, b { rate = 1/h, concurrent = 1 } }
            bulkheads.workers { max = 1, wait = 0s }, gates.sale.captcha = off
            routes = [{ match = "POST /order", limits = [a, b], gate = sale }]
            """);
    String hidden =
        (String) JSON.std.mapFrom(site.send(post("/.governor/gates/sale")).body()).get("path");
    Visit holder = site.begin(get("/"));
    assertThat(site.statuses(2, post(hidden))).containsExactly(503, 503);
    holder.end();
    assertThat(site.statuses(2, post(hidden))).containsExactly(200, 403);
  }

  @Test
  void dryRunCountsWhatItWouldRefuseOrDelayAndLetsItThrough() {
    var site =
        new Site(
            """
            mode = dry-run, pressure = always, gates.sale.captcha = off
            limits { a.rate = 1/h, b { rate = 1/s, wait = 5s } }
            bulkheads.workers { max = 1, wait = 0s }
            routes = [
              { match = "/", limits = [a, b] }, { match = "/extra", under-pressure = refuse }
              { match = "/off", switched-off = true }, { match = "/order", gate = sale, exempt = true }
            ]
            """);
    List<Visit> visits = site.begin(2, get("/"));
    assertThat(visits).map(Visit::status).containsExactly(200, 200);
    assertThat(visits.get(1).header("RateLimit")).isNull();
    visits.forEach(Visit::end);
    assertThat(site.send(get("/extra")).status()).isEqualTo(200);
    assertThat(site.observed)
        .containsExactly(
            "would refuse limit a everyone",
            "would delay b",
            "would refuse bulkhead workers 127.0.0.1",
            "would refuse degradation /extra 127.0.0.1");
    assertThat(site.send(get("/off")).status()).isEqualTo(503);
    assertThat(site.send(get("/order")).status()).isEqualTo(404);
    assertThat(site.holdsNothing()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"limits.narrow.mode = dry-run", "mode = dry-run, limits.wide.mode = enforce"})
  void oneRuleCanHaveItsOwnMode(String modes) {
    var site =
        new Site(
            "limits { wide.rate = 2/h, narrow.rate = 1/h }, routes = [%s], %s"
                .formatted(NARROW, modes));
    assertThat(site.statuses(3, get("/order"))).containsExactly(200, 200, 429);
    assertThat(site.observed)
        .containsExactly("would refuse limit narrow everyone", "refused limit wide everyone");
  }

  private static Site limited(String limit, String route) {
    return new Site(
        "limits.api { %s }, routes = [{ match = \"/*\", limits = api, %s }]"
            .formatted(limit, route));
  }
}
