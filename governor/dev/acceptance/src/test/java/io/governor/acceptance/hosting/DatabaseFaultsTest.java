package io.governor.acceptance.hosting;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.apps.Inspector;
import io.governor.testing.Postgres;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The borrow timeout is an hour, so an answer within the client's patience did not wait for it. */
class DatabaseFaultsTest {
  private static final String ORDER = "/order?sql=select+1";

  private static final String DECLARED = "/inspect/query?name=jdbc/own&sql=select+1";

  private static Postgres postgres;
  private static Launcher server;
  private static Http http;

  @BeforeAll
  static void startWithTheDatabaseDown() {
    postgres = Postgres.create("max_connections=30");
    postgres.stop();
    server =
        new Launcher()
            .app(
                "/",
                Webapp.probe()
                    .classes(Inspector.class)
                    .file(
                        "META-INF/context.xml",
                        "<Context><Resource name='jdbc/own' type='javax.sql.DataSource' url='%s' username='postgres' maxTotal='2'/></Context>"
                            .formatted(postgres.url())))
            .start(
                """
                databases.main { url = "%s", user = postgres, pool = 2, borrow-timeout = 1h, hang-timeout = 2s }
                routes = [{ match = "/order", bulkhead = main }]
                """
                    .formatted(postgres.url()));
    http = server.http();
    assertOutage();
    postgres.start();
    assertRecovery();
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
      postgres.close();
    }
  }

  @Test
  void stoppedDatabaseFailsOnlyTheRoutesThatNeedIt() {
    postgres.stop();
    eventually(() -> http.status(ORDER) == 503);
    assertOutage();
    eventually(() -> http.status(DECLARED) == 503);
    postgres.start();
    assertRecovery();
  }

  @Test
  void hungDatabaseFailsOnlyTheRoutesThatNeedIt() {
    var caught = http.begin("GET", "/order?sql=select+pg_sleep(5)", "");
    eventually(() -> server.metric("governor_pool_used") == 1);
    postgres.freeze();
    try {
      assertThat(caught.join().statusCode()).isEqualTo(503);
      assertOutage();
    } finally {
      postgres.thaw();
    }
    assertRecovery();
  }

  @Test
  void slowQueriesOnTheWholePoolAreNotTakenForAHang() {
    var slow =
        Stream.generate(() -> http.begin("GET", "/report?sql=select+pg_sleep(1.5)", ""))
            .limit(2)
            .toList();

    assertThat(slow.stream().map(answer -> answer.join().statusCode())).containsOnly(200);
  }

  @Test
  void nestedBorrowsOfTheWholePoolDoNotDeadlock() {
    List<CompletableFuture<HttpResponse<String>>> both =
        Stream.generate(() -> http.begin("GET", "/inspect/twice?name=jdbc/main", ""))
            .limit(2)
            .toList();

    assertThat(both.stream().map(answer -> answer.join().statusCode()))
        .contains(200)
        .isSubsetOf(200, 503);
    assertRecovery();
  }

  @Test
  void checkAsksForMaxConnections() {
    assertThat(Launcher.command("check", server.confFile().toString()).output())
        .containsPattern("database main +30 .*pool 2 x 1 node = 2");
  }

  private static void assertOutage() {
    for (int i = 0; i < 3; i++) {
      HttpResponse<String> answer = http.get(ORDER);
      assertThat(answer.statusCode()).isEqualTo(503);
      assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    }
    assertThat(http.status("/page")).isEqualTo(200);
  }

  private static void assertRecovery() {
    eventually(() -> http.status(ORDER) == 200 && http.status(DECLARED) == 200);
    eventually(() -> server.metric("governor_bulkhead_running") == 0);
  }
}
