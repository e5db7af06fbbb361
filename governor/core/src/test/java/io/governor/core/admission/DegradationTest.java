package io.governor.core.admission;

import static io.governor.core.admission.Site.WAITS;
import static io.governor.core.admission.Site.get;
import static io.governor.core.admission.Site.post;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.admission.Site.Visit;
import io.governor.core.policy.Policies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DegradationTest {
  private static final String ROUTES =
      """
      bulkheads.db { max = 1, queue = 0 }
      routes = [
        { match = "/order", bulkhead = db }
        { match = "/extra/health", exempt = true }
        { match = "/extra/*", under-pressure = refuse }
        { match = "/some", under-pressure = "Serve 30 %" }
        { match = "/later", under-pressure = refuse, priority = low, wait = 10s }
      ]
      """;

  @Test
  void routeIsShedOnlyWhileABulkheadIsOverloaded() {
    var site = new Site(ROUTES);
    assertThat(site.send(get("/extra")).status()).isEqualTo(200);
    overload(site);
    Visit shed = site.send(get("/extra"));
    assertThat(shed.status()).isEqualTo(503);
    assertThat(shed.header("Governor-Refusal")).isEqualTo("degradation");
    assertThat(site.send(get("/extra/health")).status()).isEqualTo(200);
    site.time.advance(ofSeconds(3));
    assertThat(site.send(get("/extra")).status()).isEqualTo(200);
  }

  @Test
  void confOverridesTheSignal() {
    var always = new Site(ROUTES + "pressure = always");
    assertThat(always.send(get("/extra")).status()).isEqualTo(503);
    assertThat(always.send(get("/order")).status()).isEqualTo(200);
    assertThat(Collections.frequency(always.statuses(1000, get("/some")), 200)).isBetween(250, 350);

    var never = new Site(ROUTES + "pressure = never");
    overload(never);
    assertThat(never.send(get("/extra")).status()).isEqualTo(200);
  }

  @Test
  void bulkheadOnADryRunOfItsOwnShedsNothing() {
    var site = new Site(ROUTES + "bulkheads.db.mode = dry-run");
    overload(site);
    assertThat(site.send(get("/extra")).status()).isEqualTo(200);
  }

  @Test
  void lowRouteWithAWaitIsDelayedUntilCalmOrRefusedWhenItsTimeIsUp() {
    var site = new Site(ROUTES);
    overload(site);
    Visit delayed = site.begin(get("/later"));
    assertThat(delayed.status()).isEqualTo(WAITS);
    site.time.advance(ofSeconds(3));
    assertThat(delayed.status()).isEqualTo(200);

    var always = new Site(ROUTES + "pressure = always");
    Visit refused = always.begin(get("/later"));
    always.time.advance(ofMillis(9999));
    assertThat(refused.status()).isEqualTo(WAITS);
    always.time.advance(ofMillis(1));
    assertThat(refused.status()).isEqualTo(503);
    assertThat(always.holdsNothing()).isTrue();
  }

  @Test
  void switchTakesDownAWholeModuleAndChargesNothing() {
    var site =
        new Site(
            """
            limits.all.rate = 1/h
            routes = [{ match = "/*", limits = all }, { match = "/forum/*", switched-off = true }]
            """);
    assertThat(site.statuses(2, post("/forum/posts/7"))).containsOnly(503);
    assertThat(site.send(get("/forum")).header("Retry-After")).isEqualTo("30");
    assertThat(site.send(get("/forums")).status()).isEqualTo(200);
  }

  @Test
  void fallbackStandsInForA503AndASuccessIsOnlyGivenToReads(@TempDir Path folder) {
    Policies.save(folder, "none.json", "[]");
    Policies.save(folder, "sorry.html", "sorry");
    var site =
        new Site(
            Policies.in(
                folder,
                """
                limits.one.rate = 1/h, bulkheads.workers { max = 1, wait = 0s }
                routes = [
                  { match = "/reviews", switched-off = true, fallback { status = 200, file = none.json } }
                  { match = "/*", limits = one, fallback.file = sorry.html }
                ]
                """));
    Visit read = site.send(get("/reviews"));
    assertThat(read.status() + " " + read.body()).isEqualTo("200 []");
    assertThat(read.header("Content-Type")).isEqualTo("application/json");
    assertThat(read.header("Cache-Control")).isEqualTo("no-store");
    assertThat(site.send(post("/reviews")).status()).isEqualTo(503);

    Visit holder = site.begin(get("/"));
    assertThat(site.send(get("/")).body()).contains("over-rate");
    site.time.advance(ofHours(1));
    Visit full = site.send(post("/"));
    assertThat(full.status() + " " + full.body()).isEqualTo("503 sorry");
    assertThat(full.header("Content-Type")).isEqualTo("text/html;charset=UTF-8");
    assertThat(full.header("Retry-After")).isNotNull();
    holder.end();
  }

  /** Orders take 40% of capacity and extras 120%, so shedding the extras leaves it mostly idle. */
  @ParameterizedTest
  @CsvSource({
    "'bulkhead = db,', 20, refuse",
    "'bulkhead = db,', 20, serve 30%",
    "'', 200, refuse",
  })
  void sheddingARouteDoesNotMakeThePressureComeAndGo(String bulkhead, int millis, String shedding) {
    var site =
        new Site(
            """
            bulkheads.db.max = 20
            routes = [{ match = "/order", %s }, { match = "/extra", %<s under-pressure = "%s" }]
            """
                .formatted(bulkhead, shedding));
    offer(site, "/order", 400, millis, 20);
    offer(site, "/extra", 1200, millis, 14);
    List<Double> changes = new ArrayList<>();
    for (int tick = 1; tick <= 2000; tick++) {
      site.time.advance(ofMillis(10));
      if (site.enforcement.pressure().isOn() != (changes.size() % 2 == 1)) {
        changes.add(tick / 100.0);
      }
    }
    assertThat(changes).hasSize(2);
    assertThat(changes.get(0)).isLessThan(3);
    assertThat(changes.get(1)).isBetween(14.0, 17.0);
  }

  private static void overload(Site site) {
    Visit holder = site.begin(get("/order"));
    for (int i = 0; i < 10; i++) {
      site.time.advance(ofMillis(50));
      site.send(get("/order"));
    }
    holder.end();
  }

  /** Schedules Poisson arrivals, each of which works for so long if it is admitted. */
  private static void offer(Site site, String path, int perSecond, int millis, int seconds) {
    var random = new Random(perSecond);
    for (double at = 0; at < seconds; at += random.nextExponential() / perSecond) {
      site.time.after(
          (long) (at * 1e9),
          () -> {
            Visit visit = site.begin(get(path));
            var unused =
                visit.decided.thenRun(
                    () -> site.time.after(ofMillis(millis).toNanos(), visit::end));
          });
    }
  }
}
