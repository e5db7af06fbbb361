package io.governor.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.governor.admin.HeavyHitters.Share;
import io.governor.core.http.PlainRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The day by the minute and the incidents, on a manual clock that starts at 03:00. */
class PastTest {
  private static final String CONF =
      """
      limits.api { key = address, rate = "1/day" }
      limits.trial { rate = "1/day", mode = dry-run }
      routes += { match = "/api/*", limits = [api] }
      routes += { match = "/tried", limits = [trial] }
      routes += { match = "/report", max = 1, queue = 0 }
      """;

  @AutoClose private final ManualNode node = new ManualNode(CONF);

  @Test
  void floodIsOneIncidentWhoseEndIsOneLine() {
    node.pass(10);
    for (int second = 0; second < 60; second++) {
      for (int i = 0; i < (second / 10 == 2 ? 50 : 20); i++) {
        node.send(PlainRequest.of("GET", "/api/items/" + (100 + i)).from("203.0.113.7"));
      }
      node.pass(1);
    }
    node.pass(29);
    assertThat(incidents()).extracting(Incident::over).containsExactly(false);
    assertThat(node.log).noneMatch(line -> line.startsWith("Incident"));

    node.pass(100);
    assertThat(incidents()).extracting(Incident::over).containsExactly(true);
    assertThat(node.log)
        .filteredOn(line -> line.startsWith("Incident"))
        .containsExactly(
            "Incident from 2030-06-18T03:00:10Z to 2030-06-18T03:01:10Z: limit api refused 1499;"
                + " routes \"GET /api/items/{id}\" 100%; clients \"203.0.113.7\" 100%. At its worst:"
                + " Limit api refuses 50 of 50 requests a second, mostly from 203.0.113.7;"
                + " limits.api.rate at governor.conf:1 governs it.");
  }

  @Test
  void strayRefusalsNeitherBeginAnIncidentNorKeepOneOpen() {
    for (int i = 0; i < 100; i++) {
      node.send(i == 50 ? 100 : 1, "/api/a");
      node.pass(5);
    }

    assertThat(incidents()).extracting(Incident::over).containsExactly(true);
    assertThat(incidents().get(0).refused()).isBetween(100L, 115L);
  }

  @Test
  void eachObstacleHasItsOwnIncidentAndAStopLogsThoseThatGoOn() {
    node.hold("/report");
    for (int i = 0; i < 100; i++) {
      node.send(PlainRequest.of("GET", "/report").from("192.0.2." + i));
    }
    node.send(21, "/tried");
    node.pass(1);

    assertThat(incidents())
        .extracting("by", "mode", "refused", "routes", "clients", "line")
        .containsExactlyInAnyOrder(
            tuple("route /report", "enforce", 100L, all("/report"), List.of(), "governor.conf:5"),
            tuple("limit trial", "dry-run", 20L, all("/tried"), List.of(), "governor.conf:2"));
    node.monitor.close();
    assertThat(node.log)
        .anyMatch(line -> line.contains("Z: route /report refused 100; routes"))
        .anyMatch(line -> line.contains("Z: limit trial would have refused 20; routes"))
        .anyMatch(line -> line.contains("100 by route /report (queue-full)"));
  }

  @Test
  void smallIncidentNamesNoClientThatWasRefusedOnlyOnce() {
    node.hold("/report");
    for (int i = 0; i < 12; i++) {
      node.send(PlainRequest.of("GET", "/report").from("192.0.2." + Math.min(i, 9)));
    }
    node.pass(1);

    assertThat(incidents().get(0).clients()).containsExactly(new Share("192.0.2.9", 0.25));
  }

  @Test
  void manySmallIncidentsDoNotPushOutALargeOne() {
    for (int i = 0; i < Incidents.MOST_KEPT + 20; i++) {
      node.send(i == 0 ? 501 : 10, "/api/a");
      node.pass(1);
      node.skip(Duration.ofMinutes(1));
    }

    assertThat(incidents()).hasSize(Incidents.MOST_KEPT).last().returns(500L, Incident::refused);
  }

  @Test
  void dayHasEachMinutesMeanForTwentyFourHours() {
    node.send(120, "/");
    node.pass(60);
    node.send(31, "/api/a");
    node.pass(30);
    assertThat(node.monitor.past().minutes())
        .extracting(TrafficPoint::served, TrafficPoint::refused)
        .containsExactly(tuple(2.0, 0.0), tuple(0.03, 1.0));

    for (int minute = 0; minute <= 24 * 60; minute++) {
      node.skip(Duration.ofMinutes(1));
    }
    assertThat(node.monitor.past().minutes())
        .hasSize(24 * 60)
        .first()
        .returns(0.0, TrafficPoint::served);
  }

  private List<Incident> incidents() {
    return node.monitor.past().incidents();
  }

  private static List<Share> all(String key) {
    return List.of(new Share(key, 1));
  }
}
