package io.governor.server.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.testing.Nginx;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.AccessLogValve;
import org.apache.catalina.valves.JsonAccessLogValve;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real servers write logs in the formats of docs/tuning.md, and those are replayed. */
class RealLogsTest {
  private static final String CONF =
      """
      clients.trusted-proxies = ["127.0.0.1"]
      limits.each { key = address, rate = "2/h" }
      limits.keys { key = "header:X-Api-Key", rate = "5/h" }
      routes = [{ match = "/pages/*", limits = [each] }, { match = "/api/*", limits = [keys] }]
      """;

  @TempDir Path folder;

  @Test
  void nginxsLogsAsTextAndAsJson() throws Exception {
    String text = "log_format text '" + formatFor("nginx.log") + "';";
    String json = "log_format json escape=json\n  '" + formatFor("json.log") + "';";
    String server =
        "server { listen 127.0.0.1:%d; access_log %2$s/nginx.log text; access_log %2$s/json.log json; return 204; }";
    try (Nginx nginx = Nginx.create(port -> text + json + server.formatted(port, folder))) {
      visit(nginx.port());
      nginx.stop();
    }
    assertReplayed("nginx.log", formatFor("nginx.log"));
    assertReplayed("nginx.log", text);
    assertReplayed("json.log", formatFor("json.log"));
    assertReplayed("json.log", json);
  }

  @Test
  void tomcatsLogsAsTextAndAsJson() throws Exception {
    var tomcat = new Tomcat();
    tomcat.setBaseDir(folder.toString());
    tomcat.setPort(Ports.free());
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.addContext("", null);
    log(tomcat, new AccessLogValve(), "tomcat.log", formatFor("tomcat.log"));
    log(
        tomcat,
        new JsonAccessLogValve(),
        "valve.log",
        "%h %l %u %t \"%r\" %s %{X-Forwarded-For}i %{X-Api-Key}i");
    try {
      tomcat.start();
      visit(tomcat.getConnector().getPort());
    } finally {
      tomcat.stop();
      tomcat.destroy();
    }
    assertReplayed("tomcat.log", formatFor("tomcat.log"));
    assertReplayed("valve.log", "json");
  }

  private static String formatFor(String log) throws IOException {
    return Pattern.compile(Pattern.quote(log) + " \\\\\\s+--format '(.*)'")
        .matcher(Files.readString(Project.root().resolve("docs/tuning.md")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private void log(Tomcat tomcat, AccessLogValve valve, String name, String pattern) {
    valve.setDirectory(folder.toString());
    valve.setPrefix(name);
    valve.setRotatable(false);
    valve.setPattern(pattern);
    tomcat.getEngine().getPipeline().addValve(valve);
  }

  /** Four visitors ask for three pages each, and make twelve calls with two keys. */
  private static void visit(int port) throws Exception {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (int i = 0; i < 25; i++) {
      // A line is written after its response, so a last request follows those that count.
      String target = i == 24 ? "/" : i < 12 ? "/pages/a%20b?n=" + i : "/api/items";
      var request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
              .header("X-Forwarded-For", "203.0.113.9, 198.51.100." + (1 + i % 4))
              .header("X-Api-Key", "a \"quoted\" \\ key " + i % 2);
      client.send(request.build(), BodyHandlers.discarding());
    }
  }

  private void assertReplayed(String log, String format) throws IOException {
    Path conf = Files.writeString(folder.resolve("g.conf"), CONF);
    assertThat(Run.of(new ReplayCommand(), conf, folder.resolve(log), "--format", format).output())
        .containsSubsequence(
            "limit each",
            "Refused 4 of 12 requests (33.33%). Clients refused: 4 of 4.",
            "limit keys",
            "Refused 2 of 12 requests (16.67%). Clients refused: 2 of 2.")
        .doesNotContain("could not be read", "Mind", "quoted");
  }
}
