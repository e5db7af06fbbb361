package io.governor.acceptance.admin;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.testing.Nginx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DryRunTest {
  private static final String CONF =
      """
      pressure = always
      server.access-log = "tomcat.log"
      clients { trusted-proxies = ["127.0.0.1"], deny = ["203.0.113.7"] }
      limits {
        once  { key = address, rate = "1/day" }
        paced { rate = "1/h", burst = 9, algorithm = leaky-bucket }
        firm  { rate = "1/day", mode = enforce }
      }
      bulkheads.narrow { max = 1, wait = 0s }
      gates.sale { captcha = off }
      routes = [
        { match = "/once", limits = [once] }
        { match = "/paced", limits = [paced] }
        { match = "/firm", limits = [firm] }
        { match = "/narrow", bulkhead = narrow }
        { match = "/extra", under-pressure = refuse }
        { match = "/off", switched-off = true }
        { match = "/sale", gate = sale }
      ]
      """;

  @Test
  void countsAndLogsButLetsThroughAndAReplayOfRealLogsAgrees() {
    try (Launcher server = new Launcher().app("/", Webapp.probe()).start(CONF, "--dry-run")) {
      Http http = server.http();
      Path nginxLog = server.file("nginx.log");
      try (Nginx nginx = proxy(http, nginxLog)) {
        var front = new Http(nginx.port());
        for (int i = 0; i < 4; i++) {
          assertThat(front.status("/once?q=%22", "User-Agent", "a \"b\" \\")).isEqualTo(200);
        }
        eventually(() -> Files.readAllLines(nginxLog).size() == 4);
      }
      var first = http.begin("GET", "/narrow?hold=narrow", "");
      eventually(() -> http.get("/?count=narrow").body().equals("1"));
      for (String path : List.of("/narrow", "/paced", "/paced", "/extra", "/?release=narrow")) {
        assertThat(http.status(path)).as(path).isEqualTo(200);
      }
      assertThat(first.join().statusCode()).isEqualTo(200);

      assertThat(List.of(http.status("/firm"), http.status("/firm"))).containsExactly(200, 429);
      assertThat(http.status("/off")).isEqualTo(503);
      assertThat(http.status("/sale")).isEqualTo(404);
      assertThat(http.status("/", "X-Forwarded-For", "203.0.113.7")).isEqualTo(403);

      assertThat(server.metric("governor_refusals_total", "dry-run", "\"once\"")).isEqualTo(3);
      assertThat(server.metric("governor_refusals_total", "dry-run", "narrow")).isEqualTo(1);
      assertThat(server.metric("governor_refusals_total", "dry-run", "/extra")).isEqualTo(1);
      assertThat(server.metric("governor_delays_total", "dry-run", "paced")).isEqualTo(1);
      server.process().awaitOutput("Dry run: would have refused.*by limit once");

      server.process().terminate();
      for (Path log : List.of(nginxLog, server.file("tomcat.log"))) {
        assertThat(
                Launcher.command("replay", server.confFile().toString(), log.toString()).output())
            .containsSubsequence("limit once", "Refused 3 of 4 requests", "3  127.0.0.1")
            .doesNotContain("could not be read");
      }
    }
  }

  private static Nginx proxy(Http behind, Path log) {
    return Nginx.create(
        port ->
            "server { listen 127.0.0.1:%d; access_log %s; location / { proxy_pass %s; } }"
                .formatted(port, log, behind.uri("")));
  }
}
