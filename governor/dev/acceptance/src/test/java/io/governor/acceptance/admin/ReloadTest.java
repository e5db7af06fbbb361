package io.governor.acceptance.admin;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.RawConnection;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Saving the launcher's conf while it serves. */
class ReloadTest {
  /** Each takes most of a second, so a longer run is asked for with {@code -Dreloads=100}. */
  private static final int RELOADS_IN_A_SURGE = Integer.getInteger("reloads", 3);

  private static final String DATABASE = "databases.main.url = \"jdbc:h2:mem:reload\"\n";

  private static Launcher server;
  private static Http http;

  @BeforeAll
  static void start() {
    server = Launcher.serving(DATABASE);
    http = server.http();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void reloadsDuringASurgeLoseNoRequestAndNoPermit() {
    String conf =
        """
        server { max-threads = %1$d0, max-connections = %1$d00 }
        databases.main { pool = %1$d, queue = 100, wait = 1min }
        limits.each { key = address, rate = "%1$d00000/s", concurrent = %1$d00 }
        routes += { match = "/order", limits = [each], bulkhead = main, reserve = 1 }
        """;
    save(conf.formatted(3));
    var surge = new Surge(http.port(), 40, i -> List.of("GET /order?sql=select+1&sleep=20&tag=o"));
    try (surge) {
      for (int edit = 1; edit <= RELOADS_IN_A_SURGE; edit++) {
        save(conf.formatted(3 + edit * 3 % 4));
      }
    }

    assertThat(surge.statuses()).containsOnlyKeys(200);
    assertThat(http.get("/?count=o").body()).isEqualTo(surge.statuses().get(200).toString());
    for (String held : List.of("bulkhead_running", "waiting", "pool_used")) {
      eventually(() -> server.metric("governor_" + held) == 0);
    }
  }

  @Test
  void aLargerPoolAndMoreThreadsTakeInThoseWhoWait() {
    String conf =
        """
        server.max-threads = %d
        databases.main { pool = %d, queue = 100, wait = 1min }
        routes += { match = "/order", bulkhead = main }
        """;
    save(conf.formatted(8, 2));
    List<CompletableFuture<HttpResponse<String>>> orders =
        Stream.generate(() -> http.begin("GET", "/order?sql=select+1&hold=grow", ""))
            .limit(12)
            .toList();
    eventually(() -> server.metric("governor_pool_used") == 2);
    eventually(() -> server.metric("governor_bulkhead_waiting") > 0);

    save(conf.formatted(40, 12));
    eventually(() -> http.get("/?count=grow").body().equals("12"));

    http.get("/?release=grow");
    assertThat(orders).allMatch(order -> order.join().statusCode() == 200);
  }

  @Test
  void moreConnectionsLetInAClientThatWaitedToBeAccepted() throws IOException {
    try (var busy = new RawConnection(http.port())) {
      busy.request("GET /?hold=door");
      eventually(() -> http.get("/?count=door").body().equals("1"));
      save("server.max-connections = 1");
      // The acceptor has already counted in the next connection.
      try (var next = new RawConnection(http.port());
          var late = new RawConnection(http.port())) {
        next.request("GET /?hold=door");
        late.request("GET /?release=door");
        assertThat(server.metric("governor_server_budget", "\"connections\"")).isEqualTo(1);

        save("server.max-connections = 100");
        assertThat(late.read().status()).isEqualTo(200);
        assertThat(busy.read().status()).isEqualTo(200);
      }
    }
  }

  @Test
  void aFileThatTheConfNamesAppliesWhenItIsSaved() {
    server.write("paid.txt", "nobody");
    server.write("off.txt", "closed");
    server.write("deny.conf", "");
    save(
        """
        include "deny.conf"
        clients.trusted-proxies = ["127.0.0.1"]
        groups.paid { key = "header:X-Key", file = "paid.txt" }
        limits.api { key = "header:X-Key", rate = "1/day", for.paid.rate = "100/s" }
        routes += { match = "/api", limits = [api] }
        routes += { match = "/off", switched-off = true, fallback.file = "off.txt" }
        """);
    assertThat(http.status("/api", "X-Key", "mira")).isEqualTo(200);
    assertThat(http.status("/api", "X-Key", "mira")).isEqualTo(429);

    server.write("paid.txt", "mira");
    eventually(() -> http.status("/api", "X-Key", "mira") == 200);

    server.write("off.txt", "back at noon");
    server.write("deny.conf", "clients.deny += \"203.0.113.7\"");
    eventually(() -> http.get("/off").body().equals("back at noon"));
    eventually(() -> http.status("/", "X-Forwarded-For", "203.0.113.7") == 403);
  }

  @Test
  void aBadEditIsReportedAndTheNextGoodOneTellsWhatNeedsARestart() {
    String good = "routes += { match = \"/new\", switched-off = true }\n";
    server.save(DATABASE + good + "server.connector.comprssion = on");
    eventually(() -> server.metric("governor_conf_rejected") == 1);

    String mistake = "governor.conf:3: server.connector.comprssion";
    server.process().awaitOutput("nothing has changed.*" + mistake);
    assertThat(server.admin().get("/status").body()).contains(mistake);
    assertThat(http.status("/new")).isEqualTo(200);

    save(good + "server.accept-count = 7");
    assertThat(http.status("/new")).isEqualTo(503);
    server.process().awaitOutput("need a restart.*server.accept-count");
    assertThat(server.admin().get("/status").body())
        .contains("\"needRestart\":[\"server.accept-count\"]")
        .doesNotContain(mistake);
  }

  private static void save(String conf) {
    double version = server.metric("governor_conf_version");
    server.save(DATABASE + conf);
    eventually(() -> server.metric("governor_conf_version") > version);
  }
}
