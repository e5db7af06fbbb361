package io.governor.acceptance.nginx;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.testing.Nginx;
import io.governor.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Governor beside real nginx on the same traffic, and behind it with the pair of sample files. */
class NginxTest {
  private static final int RATE = 12;
  private static final int SENT = 200;

  private static final String GOVERNOR =
      """
      include "sample/behind-nginx.conf"
      limits {
        burst   { key = address, rate = "12r/s", burst = 120, algorithm = leaky-bucket }
        nodelay { key = address, rate = "12r/s", burst = 121 }
        delay   { key = address, rate = "12r/s", burst = 9, wait = 500ms }
        conn    { key = address, concurrent = 10 }
        once    { key = address, rate = "1/day" }
      }
      routes = [
        { match = "/burst", limits = [burst] }, { match = "/nodelay", limits = [nodelay] }
        { match = "/delay", limits = [delay] }, { match = "/conn", limits = [conn] }
        { match = "/once", limits = [once] }
      ]
      """;

  /** The upstream of /conn is a path on which Governor has no limit. */
  private static final String NGINX =
      """
      limit_req_zone $binary_remote_addr$uri zone=requests:1m rate=12r/s;
      limit_conn_zone $binary_remote_addr zone=connections:1m;
      limit_req_status 429;
      limit_conn_status 429;
      limit_req_log_level info;
      server {
        listen 127.0.0.1:%d;
        location /        { empty_gif; }
        location /burst   { empty_gif; limit_req zone=requests burst=120; }
        location /nodelay { empty_gif; limit_req zone=requests burst=120 nodelay; }
        location /delay   { empty_gif; limit_req zone=requests burst=14 delay=8; }
        location /conn    { proxy_pass http://127.0.0.1:%d/open; limit_conn connections 10; }
      }
      """;

  private static Launcher governor;
  private static Nginx nginx;

  @BeforeAll
  static void start() throws IOException {
    governor = new Launcher().app("/", Webapp.probe());
    nginx = Nginx.create(port -> NGINX.formatted(port, governor.http().port()));
    governor.write("sample/behind-nginx.conf", sample("behind-nginx.conf"));
    governor.write("sample/governor.conf", "# The probe stands in for the shop.");
    governor.start(GOVERNOR).http().get("/");
  }

  @AfterAll
  static void stop() {
    governor.close();
    if (nginx != null) {
      nginx.close();
    }
  }

  /** Both are held to one model, with room for the time that a busy machine takes over a volley. */
  @ParameterizedTest
  @CsvSource({"/burst, 1, 121", "/nodelay, 121, 121", "/delay, 9, 15"})
  void admitsAndDelaysLikeLimitReq(String path, int atOnce, int admitted) throws IOException {
    List<Volley> both = sideBySide(path, SENT);
    var lastInLine = new ArrayList<CompletableFuture<Volley.Answer>>();
    for (int i = 0; i < both.size(); i++) {
      lastInLine.add(both.get(i).send("/"));
    }
    for (int i = 0; i < both.size(); i++) {
      List<Double> refused = both.get(i).secondsOf(429);
      List<Double> served = new ArrayList<>(both.get(i).secondsOf(200));
      double lastAnswered = lastInLine.get(i).join().seconds();
      served.remove(lastAnswered);
      double arrivalsTook =
          refused.isEmpty() ? lastAnswered : Math.max(lastAnswered, Collections.max(refused));

      assertThat(served.size() + refused.size()).isEqualTo(SENT);
      assertThat(served).hasSizeBetween(admitted, admitted + 2 + (int) (arrivalsTook * RATE));
      for (int turn = 0; turn < served.size(); turn++) {
        double due = Math.max(0, turn + 1.0 - atOnce) / RATE;
        assertThat(served.get(turn)).isBetween(due - 0.02, due + arrivalsTook + 3);
      }
      System.out.printf(
          "%s %s: %d served, the last at %.2f s%n",
          i == 0 ? "nginx" : "Governor", path, served.size(), Collections.max(served));
    }
  }

  @Test
  void concurrentIsLikeLimitConn() throws IOException {
    List<Volley> both = sideBySide("/conn?hold=conn", 15);
    eventually(() -> both.stream().allMatch(volley -> volley.answeredSoFar() == 5));
    eventually(() -> governor.http().get("/?count=conn").body().equals("20"));
    for (int port : ports()) {
      assertThat(new Volley(port, "127.0.0.3").send("/conn").join().status()).isEqualTo(200);
    }
    governor.http().get("/?release=conn");
    for (Volley volley : both) {
      assertThat(volley.secondsOf(429)).hasSize(5);
      assertThat(volley.secondsOf(200)).hasSize(10);
      eventually(() -> volley.send("/conn").join().status() == 200);
    }
  }

  @Test
  void samplesLetNginxStopAFloodAndGovernorSeeEachClient() throws IOException {
    String site = sample("behind-nginx.site").replace(":8080", ":" + governor.http().port());
    try (Nginx front =
        Nginx.create(port -> site.replace("listen 8000", "listen 127.0.0.1:" + port))) {
      var ana = new Volley(front.port(), "127.0.0.4");
      assertThat(
              ana.send("/once", "X-Forwarded-For: 203.0.113.7", "X-Forwarded-Proto: https")
                  .join()
                  .text())
          .contains("address=127.0.0.4", "url=http://shop.example/once", "secure=false");
      assertThat(ana.send("/once").join().text())
          .contains(" 429", "Retry-After", "\"rule\":\"once\"");

      var bo = new Volley(front.port(), "127.0.0.5");
      assertThat(bo.send("/once;a=%2F").join().text()).contains("uri=/once;a=%2F");
      for (int i = 0; i < 11; i++) {
        var unused = bo.send("/?hold=flood");
      }
      eventually(() -> bo.answeredSoFar() == 2);
      governor.http().get("/?release=flood");
      assertThat(bo.secondsOf(429)).hasSize(1);
    }
  }

  private static List<Volley> sideBySide(String target, int count) throws IOException {
    List<Volley> both = ports().stream().map(port -> new Volley(port, "127.0.0.2")).toList();
    for (int i = 0; i < count; i++) {
      for (Volley volley : both) {
        var unused = volley.send(target);
      }
    }
    return both;
  }

  private static List<Integer> ports() {
    return List.of(nginx.port(), governor.http().port());
  }

  private static String sample(String name) throws IOException {
    return Files.readString(Project.root().resolve("conf").resolve(name));
  }
}
