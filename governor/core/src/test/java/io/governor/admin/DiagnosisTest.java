package io.governor.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.governor.core.admission.Admission;
import io.governor.core.http.PlainRequest;
import io.governor.core.pool.Borrower;
import io.governor.runtime.Site;
import io.governor.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sentence, the cards and the tables name the same obstacle, and it is the true one. */
class DiagnosisTest {
  private static final String ADMIN = "admin.port = 0\n";

  @Test
  void blamesTheAddressThatFloodsNowThoughAnEarlierOneSentFarMore() {
    String conf =
        """
        limits.api { key = address, rate = "1/day" }
        routes += { match = "/*", limits = [api] }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      send(site, 5000, PlainRequest.of("GET", "/").from("203.0.113.1"));
      assertThat(port.sentence()).contains("mostly from 203.0.113.1;");

      soon(
          () -> {
            send(site, 2, PlainRequest.of("GET", "/").from("203.0.113.2"));
            assertThat(port.sentence()).contains("mostly from 203.0.113.2;");
          });
      assertThat(port.rows("refusals").get(0).get("whom").toString())
          .contains("203.0.113.2")
          .doesNotContain("203.0.113.1");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void namesTheLineInForceOfALimitThatIsOverridden(boolean included, @TempDir Path folder)
      throws IOException {
    String first = "limits.api { key = address, rate = \"1000/s\" }";
    Path base = Files.writeString(folder.resolve("base.conf"), first);
    String conf =
        """
        %s
        routes += { match = "/*", limits = [api] }
        limits.api.rate = "1/day"
        """;
    try (var site =
        new Site(ADMIN + conf.formatted(included ? "include \"" + base + '"' : first))) {
      site.served(3, "/");

      assertAllBlame(new Port(site).status(), "limit", "api", "governor.conf:4");
    }
  }

  @Test
  void namesTheMaxOfARouteAndNotItsPool() {
    String conf =
        """
        databases.main { url = "jdbc:h2:mem:max", pool = 8, queue = 0 }
        routes += { match = "/report", bulkhead = main
          max = 2 }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      List<Admission> reports = hold(site, 5, "/report");
      assertAllBlame(port.status(), "route", "/report", "governor.conf:4");
      reports.forEach(Admission::close);

      soon(() -> assertThat(port.status()).containsEntry("tone", "calm"));
      assertThat(port.rows("refusals"))
          .extracting("by", "line")
          .containsExactly(tuple("route /report", "governor.conf:4"));
      assertThat(port.body("/metrics"))
          .contains(
              "{layer=\"bulkhead\",mode=\"enforce\",reason=\"queue-full\",rule=\"main\"} 3.0");
    }
  }

  @Test
  void namesTheReserveThatLeavesARouteShort() {
    String conf =
        """
        bulkheads.b { max = 4, queue = 0 }
        routes += { match = "/browse", bulkhead = b }
        routes += { match = "/order", bulkhead = b, reserve = 3 }
        """;
    try (var site = new Site(ADMIN + conf)) {
      hold(site, 3, "/browse");

      assertAllBlame(new Port(site).status(), "route", "/order", "governor.conf:4");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rate = \"1/min\", burst = 1", "concurrent = 1"})
  void namesALimitThatOnlyDelaysAndThenThatItsClientsLeave(String numbers) {
    String conf =
        """
        limits.pace { %s, wait = 5m }
        routes += { match = "/*", limits = [pace] }
        """;
    try (var site = new Site(ADMIN + conf.formatted(numbers))) {
      var port = new Port(site);
      List<Admission> requests = hold(site, 3, "/");
      assertThat(port.status()).containsEntry("tone", "busy");
      assertThat(port.sentence()).startsWith("Limit pace delays ");

      requests.forEach(Admission::close);
      Map<String, Object> status = port.status();
      assertThat(status.get("sentence").toString())
          .containsPattern("until they abandon [\\d,.]+ a second;");
      assertFlagged(status, "limit", "pace", "governor.conf:2");
    }
  }

  @Test
  void namesThePoolThatClientsGiveUpWaitingFor() {
    String conf =
        """
        databases.main { url = "jdbc:h2:mem:abandoned", pool = 1 }
        routes += { match = "/*", bulkhead = main, max = auto }
        """;
    try (var site = new Site(ADMIN + conf)) {
      hold(site, 300, "/").forEach(Admission::close);

      Map<String, Object> status = new Port(site).status();
      assertThat(status).containsEntry("tone", "refusing");
      assertThat(status.get("sentence").toString())
          .startsWith("Pool main is full and")
          .contains("until they abandon");
      assertFlagged(status, "pool", "main", "governor.conf:2");
    }
  }

  @Test
  void flagsAnOverloadAndNotTheRulesThatRefuseMoreBesideIt() {
    String conf =
        """
        bulkheads.b { max = 1, queue = 0 }
        clients.deny = ["203.0.113.9"]
        limits.trial { rate = "1/day", mode = dry-run }
        routes += { match = "/work", bulkhead = b }
        routes += { match = "/extra", under-pressure = refuse }
        routes += { match = "/tried", limits = [trial] }
        """;
    try (var site = new Site(ADMIN + conf)) {
      var port = new Port(site);
      Runnable bystanders =
          () -> {
            send(site, 50, PlainRequest.of("GET", "/").from("203.0.113.9"));
            site.served(50, "/tried");
            site.served(50, "/extra");
          };
      site.hold("/work");
      soon(() -> assertThat(site.served(5, "/work") + site.served(1, "/extra")).isZero());
      bystanders.run();
      assertFlagged(port.status(), "bulkhead", "b", "governor.conf:2");

      soon(
          () -> {
            bystanders.run();
            assertThat(port.sentence()).startsWith("Bulkhead b is full and has degradation refuse");
          });
    }
  }

  @Test
  void showsAnOutageWithoutTrafficAndCountsEachRequestOnce() throws SQLException {
    Server database = startDatabase();
    String conf =
        """
        databases.main.url = "jdbc:h2:tcp://127.0.0.1:%s/mem:outage"
        routes += { match = "/held", max = 1 }
        """;
    try (var site = new Site(ADMIN + conf.formatted(database.getPort()))) {
      var port = new Port(site);
      site.node.setReady(true);
      database.stop();
      soon(() -> assertThat(port.status()).containsEntry("tone", "down"));
      assertFlagged(port.status(), "pool", "main", "governor.conf:2");
      assertThat(port.rows("layers"))
          .filteredOn("down", true)
          .extracting("layer")
          .containsExactly("pool");
      soon(() -> assertThat(port.body("/history")).contains("\"by\":\"database main\""));

      try (Admission refused = site.hold("/")) {
        failToBorrow(site, refused);
        refused.noteFailure();
        assertThat(refused.poolFailure().status()).isEqualTo(503);
      }
      try (Admission failed = site.hold("/other")) {
        failed.noteFailure();
      }
      try (Admission served = site.hold("/held")) {
        site.hold("/held").close();
        served.noteAnswer(200, null);
      }

      String meters = port.body("/metrics");
      assertThat(Stream.of("offered", "served", "refusals", "failed", "abandoned"))
          .map(name -> sum(meters, "governor_" + name + "_total"))
          .containsExactly(4.0, 1.0, 1.0, 1.0, 1.0);
    } finally {
      database.stop();
    }
  }

  @Test
  void outageAfterAnOverloadIsItsOwnIncidentAndCountsTheApplicationsOwn503() throws SQLException {
    Server database = startDatabase();
    String conf =
        """
        databases.main { url = "jdbc:h2:tcp://127.0.0.1:%s/mem:both", pool = 1, queue = 0 }
        routes += { match = "/held", bulkhead = main }
        """;
    try (var site = new Site(ADMIN + conf.formatted(database.getPort()))) {
      var port = new Port(site);
      site.node.setReady(true);
      Admission holder = site.hold("/held");
      send(site, 20, PlainRequest.of("GET", "/held"));
      holder.close();
      database.stop();
      try (Admission caught = site.hold("/")) {
        failToBorrow(site, caught);
        caught.noteAnswer(503, null);
      }

      soon(
          () ->
              assertThat(Port.rows(port.json("/history"), "incidents"))
                  .extracting("by", "refused")
                  .containsExactlyInAnyOrder(tuple("pool main", 20), tuple("database main", 1)));
      assertThat(sum(port.body("/metrics"), "governor_failed_total")).isZero();
    } finally {
      database.stop();
    }
  }

  private static Server startDatabase() throws SQLException {
    String port = Integer.toString(Ports.free());
    return Server.createTcpServer("-tcpPort", port, "-ifNotExists").start();
  }

  private static void failToBorrow(Site site, Admission request) {
    Borrower before = site.node.borrowAs(request.borrower());
    assertThatThrownBy(
            () -> {
              try (var connection = site.node.enforcement().pools().get("main").getConnection()) {
                connection.createStatement().execute("select 1");
              }
            })
        .isInstanceOf(SQLException.class);
    site.node.borrowAs(before);
  }

  private static void assertAllBlame(
      Map<String, Object> status, String layer, String name, String line) {
    assertFlagged(status, layer, name, line);
    assertThat(Port.rows(status, "refusals")).extracting("line").containsOnly(line);
    assertThat(Port.rows(status, "layers"))
        .filteredOn(card -> ((Number) card.get("refused")).doubleValue() > 0)
        .extracting("name")
        .containsExactly(name);
  }

  private static void assertFlagged(
      Map<String, Object> status, String layer, String name, String line) {
    assertThat(status.get("sentence").toString()).endsWith(" at " + line + " governs it.");
    assertThat(Port.rows(status, "layers"))
        .filteredOn("bottleneck", true)
        .extracting("layer", "name", "line")
        .containsExactly(tuple(layer, name, line));
  }

  private static double sum(String meters, String name) {
    return meters
        .lines()
        .filter(line -> line.startsWith(name))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static List<Admission> hold(Site site, int count, String target) {
    return Stream.generate(() -> site.hold(target)).limit(count).toList();
  }

  private static void send(Site site, int count, PlainRequest request) {
    for (int i = 0; i < count; i++) {
      site.send(request);
    }
  }

  private static void soon(ThrowingRunnable assertion) {
    await().atMost(Duration.ofSeconds(20)).pollInSameThread().untilAsserted(assertion);
  }
}
