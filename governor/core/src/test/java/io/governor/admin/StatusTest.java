package io.governor.admin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.governor.core.admission.Admission;
import io.governor.core.http.PlainRequest;
import io.governor.core.pool.Borrower;
import io.governor.queue.DurableQueue;
import io.governor.runtime.Site;
import io.governor.testing.Redis;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusTest {
  private static final String ADMIN = "admin.port = 0\n";

  @Test
  void namesTheLimitThatRefusesItsLineAndWhomWithTheKeyMasked() {
    String conf =
        """
        limits.api { key = "header:X-Api-Key", rate = "1/day" }
        routes += { match = "/*", limits = [api] }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      assertThat(port.sentence()).isEqualTo("No requests are arriving.");
      for (int i = 0; i < 4; i++) {
        site.send(PlainRequest.of("GET", "/").with("X-Api-Key", "0123456789abcdef"));
      }

      assertThat(port.sentence())
          .matches(
              "Limit api refuses \\S+ of \\S+ requests a second, mostly from …cdef;"
                  + " limits.api.rate at governor.conf:2 governs it.");
      assertThat(port.rows("refusals"))
          .extracting("layer", "rule", "reason", "mode", "total", "line")
          .containsExactly(tuple("limit", "api", "over-rate", "enforce", 3, "governor.conf:2"));
      assertThat(port.body("/status") + port.body("/metrics")).doesNotContain("0123456789");
    }
  }

  @Test
  void countsWhatADryRunWouldRefuse() {
    String conf =
        """
        limits.trial { rate = "1/day", mode = dry-run }
        routes += { match = "/*", limits = [trial] }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      assertThat(site.served(5, "/")).isEqualTo(5);

      assertThat(port.sentence())
          .startsWith("Dry run: Limit trial would refuse")
          .doesNotContain("mostly from");
      assertThat(port.body("/metrics"))
          .contains(
              "governor_refusals_total{layer=\"limit\",mode=\"dry-run\",reason=\"over-rate\",rule=\"trial\"} 4.0");
    }
  }

  @Test
  void blamesTheRouteForALaneAtItsMaxAndThePoolOtherwise() {
    String conf =
        """
        databases.main { url = "jdbc:h2:mem:status", queue = 0
          pool = 4 }
        routes += { match = "/report", bulkhead = main, max = 1 }
        routes += { match = "/order", bulkhead = main }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      site.hold("/report");
      assertThat(site.get("/report")).isEqualTo(503);
      assertThat(port.sentence()).endsWith("its max at governor.conf:4 governs it.");

      List<Admission> orders = Stream.generate(() -> site.hold("/order")).limit(300).toList();
      assertThat(port.sentence())
          .startsWith("Pool main is full and refuses")
          .endsWith("databases.main.pool at governor.conf:3 governs it.");
      assertThat(port.rows("layers"))
          .extracting("layer", "name", "bottleneck")
          .containsExactly(
              tuple("route", "/report", false),
              tuple("bulkhead", "workers", false),
              tuple("bulkhead", "main", false),
              tuple("pool", "main", true));
      orders.forEach(Admission::close);
    }
  }

  @Test
  void whatWasLearnedCanBePastedAsRoutes() throws SQLException {
    String conf = ADMIN + "databases.main.url = \"jdbc:h2:mem:learned\"\n";
    try (var site = new Site(conf)) {
      for (int i = 0; i < 60; i++) {
        for (String path :
            List.of("/items/" + (100 + i), "/items/new", "/" + "ab".repeat(i % 20))) {
          try (Admission admission = site.hold(path)) {
            Borrower before = site.node.borrowAs(admission.borrower());
            site.node.enforcement().pools().get("main").getConnection().close();
            site.node.borrowAs(before);
          }
        }
      }
      String routes =
          new Port(site)
              .rows("learned").stream()
                  .filter(row -> row.containsKey("route"))
                  .map(row -> row.get("route") + "\n")
                  .collect(joining());

      assertThat(routes)
          .containsSubsequence(
              "routes += { match = \"GET /items/new\", bulkhead = \"main\" }",
              "routes += { match = \"GET /items/{id}\", bulkhead = \"main\" }")
          .doesNotContain("\"GET /*\"", "\"/*\"");
      site.edit(conf + routes);
      var plan = site.node.enforcement().policy().planFor(PlainRequest.of("GET", "/items/4711"));
      assertThat(plan.bulkhead()).isEqualTo("main");
    }
  }

  @Test
  void warnsOfAPrivatePeerThatSpeaksForManyUntilItIsTrusted() {
    try (var site = new Site(ADMIN)) {
      var port = new Port(site);
      forward(site, "203.0.113.1", 20);
      forward(site, "10.0.0.4", 2);
      assertThat(port.rows("warnings")).isEmpty();

      forward(site, "10.0.0.5", 20);
      assertThat(port.status().get("warnings").toString())
          .endsWith("add: clients.trusted-proxies += \"10.0.0.5\"]");

      site.edit(ADMIN + "clients.trusted-proxies += \"10.0.0.5\"");
      assertThat(port.rows("warnings")).isEmpty();
    }
  }

  @Test
  void tellsOfItemsSetAsideUntilTheyAreDropped() throws InterruptedException {
    String conf =
        """
        databases.main.url = "jdbc:h2:mem:aside"
        queues.texts { database = main, attempts = 2, back-off = 1ms }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      DurableQueue texts = site.node.queue("texts");
      texts.put("a");
      texts.consume(
          batch -> {
            throw new SQLException("no such number");
          });

      await().until(() -> !port.rows("warnings").isEmpty());
      assertThat(port.body("/status")).contains("Queue texts has set aside 1 of its items");
      assertThat(port.status()).containsEntry("tone", "busy");

      texts.drop(List.of(texts.setAside(1).get(0).item().id()));
      await().until(() -> port.rows("warnings").isEmpty());
      assertThat(port.status()).containsEntry("tone", "calm");
    }
  }

  @Test
  void tellsThatGatesAreUnavailableWithoutRedis() {
    String conf =
        """
        cluster { redis = "%s", nodes = 1 }
        gates.sale.captcha = off
        routes += { match = "POST /checkout", gate = sale }
        """;
    try (var redis = Redis.create();
        var site = new Site(ADMIN + conf.formatted(redis.url()))) {
      var port = new Port(site);
      await().until(() -> port.rows("gates").get(0).get("state").equals("open"));

      redis.kill();

      await().until(() -> !port.rows("warnings").isEmpty());
      assertThat(port.body("/status"))
          .contains("gated routes answer 503", "\"state\":\"unavailable without Redis\"");
    }
  }

  @Test
  void metersComeAndGoWithRulesAndNotWithRequests() {
    var registry = new SimpleMeterRegistry();
    try (var site = new Site(ADMIN + "bulkheads.old.max = 1")) {
      var port = new Port(site);
      site.node.publishTo(sinkInto(registry));
      long series = port.body("/metrics").lines().count();
      for (int i = 0; i < 300; i++) {
        site.send(PlainRequest.of("GET", "/page-" + i).from("10.0.0." + i % 250));
      }
      assertThat(port.body("/metrics").lines()).hasSize((int) series);
      assertThat(registry.get("governor.bulkhead.budget").tag("bulkhead", "old").gauge().value())
          .isEqualTo(1);

      site.edit(ADMIN + "bulkheads.new.max = 1");
      assertThat(port.body("/metrics")).contains("\"new\"").doesNotContain("\"old\"");
    }
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void metricsAreWrittenAsMicrometerWritesThem() {
    var reference = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    String odd = "routes += { match = \"~ ^/a\\\\d\\\"$\", max = 1 }";
    try (var site =
        new Site(
            ADMIN
                + "limits.few.rate = \"1/h\"\nroutes += { match = \"/few\", limits = few }\n"
                + odd)) {
      site.send(PlainRequest.of("GET", "/few"));
      site.send(PlainRequest.of("GET", "/few"));
      site.node.publishTo(sinkInto(reference));
      // These two move with the clock, between one reading and the other.
      String moving = "(?m)^(governor_(latency|resource_used)\\S*\\{.*\\}) .*$";
      String written = new Port(site).body("/metrics").replaceAll(moving, "$1");
      assertThat(written).contains("\\\\d\\\"");
      assertThat(written.lines())
          .containsExactlyInAnyOrderElementsOf(
              reference.scrape().replaceAll(moving, "$1").lines().toList());
    }
  }

  private static MeterSink sinkInto(MeterRegistry registry) {
    return (name, tags, counter, description, value) -> {
      var labels =
          tags.entrySet().stream().map(tag -> Tag.of(tag.getKey(), tag.getValue())).toList();
      Meter meter =
          counter
              ? FunctionCounter.builder(name, registry, any -> value.getAsDouble())
                  .tags(labels)
                  .description(description)
                  .register(registry)
              : Gauge.builder(name, value::getAsDouble)
                  .tags(labels)
                  .description(description)
                  .register(registry);
      return () -> registry.remove(meter);
    };
  }

  private static void forward(Site site, String peer, int clients) {
    IntStream.range(0, clients)
        .mapToObj(
            i -> PlainRequest.of("GET", "/").from(peer).with("X-Forwarded-For", "192.0.2." + i))
        .forEach(site::send);
  }
}
