package io.governor.acceptance.admin;

import static io.governor.acceptance.Http.eventually;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import io.governor.testing.ChildProcess;
import io.governor.testing.Programs;
import io.governor.testing.Project;
import io.governor.testing.Redis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.json.Json;

/**
 * Keeps the docs' list of meters, the alerts and the Grafana dashboard in step with what a server
 * has.
 */
class MetersTest {
  private static final Path ALERTS = Project.root().resolve("conf/alerts.yml");
  private static final Path GRAFANA = Project.root().resolve("conf/grafana.json");

  private static String scrape;

  @BeforeAll
  static void scrapeAServerThatHasEveryMeter() {
    String conf =
        """
        cluster { redis = "redis://127.0.0.1:%d", nodes = 1 }
        databases.main.url = "jdbc:h2:mem:meters"
        queues.texts.database = main
        limits.paced { rate = "1/h", algorithm = leaky-bucket, mode = dry-run }
        routes += { match = "/*", limits = [paced] }
        """;
    try (Redis redis = Redis.create();
        Launcher server = Launcher.serving(conf.formatted(redis.port()))) {
      eventually(() -> server.admin().status("/ready") == 200);
      eventually(() -> server.metric("governor_redis_connected") == 1);
      server.http().get("/");
      server.http().get("/");
      scrape = server.admin().get("/metrics").body();
    }
  }

  @Test
  void theDocsListEveryMeterWithItsLabelsAndNoOther() throws IOException {
    String page = Files.readString(Project.root().resolve("docs/monitoring.md"));
    Set<String> listed =
        all("(?m)^\\| `(governor_\\w+)` \\|([^|]*)\\|", page, MetersTest::withLabels);
    String withoutValues = scrape.replaceAll("=\"[^\"]*\"", "");

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            all("(?m)^(governor_\\w+)(\\S*)", withoutValues, MetersTest::withLabels));
  }

  @Test
  void theAlertsUseOnlyMetersThatExist() throws IOException {
    assertThat(all("governor_\\w+", Files.readString(ALERTS), MatchResult::group))
        .isNotEmpty()
        .isSubsetOf(all("governor_\\w+", scrape, MatchResult::group));
  }

  @Test
  void grafanasQueriesUseOnlyMetersAndLabelsThatExist() throws IOException {
    String labelsOnly = scrape.replaceAll("=\"[^\"]*\"", "");
    assertThat(grafanasQueries())
        .hasSizeGreaterThan(20)
        .allSatisfy(
            query -> {
              Set<String> meters = all("governor_\\w+", query, MatchResult::group);
              assertThat(meters)
                  .isNotEmpty()
                  .isSubsetOf(all("governor_\\w+", scrape, MatchResult::group));
              String theirSeries =
                  labelsOnly
                      .lines()
                      .filter(line -> meters.contains(line.split("[{ ]", 2)[0]))
                      .collect(joining(" "));
              assertThat(all("\\w+(?==~?\")|\\w+(?=[\\w, ]*\\) \\()", query, MatchResult::group))
                  .isSubsetOf(all("\\w+", theirSeries + " instance", MatchResult::group));
            });
  }

  @Test
  void promtoolParsesGrafanasQueries(@TempDir Path folder) throws IOException {
    List<Map<String, String>> rules =
        grafanasQueries().stream()
            .map(query -> query.replace("$__rate_interval", "1m").replace("$instance", ".*"))
            .map(
                query ->
                    Map.of(
                        "record", "panel" + Integer.toHexString(query.hashCode()), "expr", query))
            .toList();
    // JSON is YAML too.
    String text =
        new Json().toJson(Map.of("groups", List.of(Map.of("name", "grafana", "rules", rules))));
    Path file = Files.writeString(folder.resolve("rules.yml"), text);

    String promtool = Programs.require("promtool").toString();
    assertThat(ChildProcess.run(List.of(promtool, "check", "rules", file.toString())))
        .contains("SUCCESS: " + rules.size() + " rules found");
  }

  @Test
  void promtoolAcceptsTheMetersAndTheAlertsAndSeesAnOverloadFire(@TempDir Path folder)
      throws IOException {
    String promtool = Programs.require("promtool").toString();
    Path metrics = Files.writeString(folder.resolve("metrics"), scrape);
    var lint = new ProcessBuilder(promtool, "check", "metrics").redirectInput(metrics.toFile());
    try (var child = new ChildProcess(lint)) {
      assertThat(child.awaitExit()).as(child.output()).isZero();
    }
    assertThat(ChildProcess.run(List.of(promtool, "check", "rules", ALERTS.toString())))
        .contains("SUCCESS");

    String overload =
        """
        rule_files: ["%s"]
        tests:
          - interval: 15s
            input_series:
              - { series: 'governor_offered_total{instance="a"}', values: 0+1000x20 }
              - { series: 'governor_refusals_total{instance="a",layer="bulkhead",mode="enforce"}', values: 0+100x20 }
              - { series: 'governor_offered_total{instance="b"}', values: 0+1000x20 }
              - { series: 'governor_refusals_total{instance="b",layer="bulkhead",mode="dry-run"}', values: 0+100x20 }
            alert_rule_test:
              - eval_time: 4m
                alertname: GovernorOverloaded
                exp_alerts:
                  - exp_labels: { instance: a, severity: warning }
                    exp_annotations: { summary: a refuses over 5%% of requests for want of capacity }
        """;
    Path test = Files.writeString(folder.resolve("test.yml"), overload.formatted(ALERTS));
    assertThat(ChildProcess.run(List.of(promtool, "test", "rules", test.toString())))
        .contains("SUCCESS");
  }

  private static List<String> grafanasQueries() throws IOException {
    Map<String, Object> dashboard = new Json().toType(Files.readString(GRAFANA), Json.MAP_TYPE);
    return listIn(dashboard, "panels")
        .flatMap(panel -> listIn(panel, "targets"))
        .map(target -> (String) target.get("expr"))
        .distinct()
        .toList();
  }

  private static Stream<Map<?, ?>> listIn(Map<?, ?> object, String field) {
    return ((List<?>) object.get(field)).stream().map(entry -> (Map<?, ?>) entry);
  }

  private static String withLabels(MatchResult meter) {
    return all("\\w+", meter.group(2), MatchResult::group).stream()
        .sorted()
        .collect(joining(",", meter.group(1) + "{", "}"));
  }

  private static Set<String> all(String regex, String text, Function<MatchResult, String> name) {
    return Pattern.compile(regex).matcher(text).results().map(name).collect(toSet());
  }
}
