package io.governor.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Gauge;
import io.governor.core.conf.Origin;
import io.governor.core.http.PlainRequest;
import io.governor.core.pool.ConnectionSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole sentences, word for word. */
class SentencesTest {
  @ParameterizedTest
  @CsvSource({"2, 1 request", "3, 1.5 requests", "20, 10 requests", "2400, '1,200 requests'"})
  void ratesReadAsPeopleWriteThem(int inTwoSeconds, String words) {
    try (var node = new ManualNode("")) {
      node.send(inTwoSeconds, "/");
      node.pass(2);

      assertThat(node.sentence()).isEqualTo("Serving " + words + " a second, and refusing none.");
    }
  }

  @Test
  void totalCountsTheRequestsThatEndWhenFewerArrive() {
    try (var node =
        new ManualNode("routes += { match = \"/report\", max = 1, queue = 30, wait = 5min }")) {
      node.hold("/report");
      List<Admission> waiting = Stream.generate(() -> node.hold("/report")).limit(30).toList();
      node.pass(5);

      waiting.forEach(Admission::close);
      node.send(6, "/");
      node.pass(2);

      assertThat(node.sentence()).contains("until they abandon 15 of 18 requests a second;");
    }
  }

  @Test
  void namesNoKeyOfTheConfForTheSizeOfTheApplicationsOwnPool() {
    var pools = Map.of("main", ConnectionSource.of(new JdbcDataSource(), () -> 1));
    try (var node =
        new ManualNode("routes += { match = \"/*\", bulkhead = main, queue = 0 }", pools)) {
      for (int i = 0; i < 20; i++) {
        node.hold("/");
      }
      node.pass(1);

      assertThat(node.sentence())
          .startsWith("Pool main is full and refuses ")
          .endsWith("; the pool's size, which is set outside Governor's conf, governs it.");
    }
  }

  @Test
  void dryRunNamesTheShortResourceAndNotTheServerThatFillsUpBehindIt() {
    String conf =
        """
        mode = dry-run
        bulkheads.b { max = 1, queue = 0 }
        routes += { match = "/*", bulkhead = b }
        """;
    try (var node = new ManualNode(conf)) {
      node.gauges.add(new Gauge("connections", () -> 100, 100, new Origin("auto", 0)));
      node.hold("/");
      node.send(20, "/");
      node.pass(1);

      assertThat(node.sentence()).startsWith("Dry run: Bulkhead b is full and would refuse ");
    }
  }

  @Test
  void routeAtItsMaxComesFirstAndItsClientIsNamedOnce() {
    try (var node = new ManualNode("routes += { match = \"/report\", max = 1, queue = 0 }")) {
      node.hold("/report");
      node.send(99, "/report");
      node.pass(1);

      assertThat(node.sentence())
          .isEqualTo(
              "Route /report is full and refuses 99 of 100 requests a second, mostly from"
                  + " 127.0.0.1; its max at governor.conf:1 governs it.");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, limits.api.rate at governor.conf:3",
    "192.0.2.2, limits.api.for.paying.rate at governor.conf:4",
    "192.0.2.3, limits.api.rate at governor.conf:3"
  })
  void namesTheRateThatAppliedToTheClientsGroup(String address, String line) {
    String conf =
        """
        groups.paying { key = address, values = "192.0.2.2" }
        groups.eager { key = address, values = "192.0.2.3" }
        limits.api { key = address, rate = "1/day"
          for.paying.rate = "2/day"
          for.eager.concurrent = 5 }
        routes += { match = "/*", limits = [api] }
        """;
    try (var node = new ManualNode(conf)) {
      for (int i = 0; i < 5; i++) {
        node.send(PlainRequest.of("GET", "/").from(address));
      }
      node.pass(1);

      assertThat(node.sentence()).endsWith(address + "; " + line + " governs it.");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "true, the container's own number of threads",
    "false, 'server.max-threads, which is left to its default,'"
  })
  void namesTheSettingThatGivesTheThreads(boolean underFilter, String setting) {
    try (var node = new ManualNode("")) {
      Origin origin = underFilter ? Gauge.CONTAINER : new Origin("auto", 0);
      node.gauges.add(new Gauge("threads", () -> 200, 250, origin));
      for (int i = 0; i < 300; i++) {
        node.hold("/");
      }
      node.pass(1);

      assertThat(node.sentence())
          .startsWith("The server keeps its last threads for quicker requests, and ")
          .endsWith("; " + setting + " governs it.");
    }
  }
}
