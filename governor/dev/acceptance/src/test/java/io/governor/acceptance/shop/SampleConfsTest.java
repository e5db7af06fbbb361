package io.governor.acceptance.shop;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.testing.MariaDb;
import io.governor.testing.Postgres;
import io.governor.testing.Project;
import io.governor.testing.Redis;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class SampleConfsTest {
  @Test
  void embeddedSampleSellsWithNoSetUpAndKeepsOrdersThroughKillNine() throws Exception {
    try (var shop = new Sample("governor.conf", Map.of())) {
      shop.start();
      sellsBothWays(shop);
      assertThat(shop.file("conf/data/shop.db")).exists();
      assertThat(shop.http.get("/nowhere").body()).contains("no such page in this shop");

      String order = location(shop.order("/checkout/queued", "customer=9&item=3"));
      String direct = location(shop.order("/checkout", "customer=9&item=4"));
      shop.kill();
      shop.start();

      assertThat(shop.http.get(direct).body()).contains("\"paid\"");
      eventually(() -> shop.http.get(order).body().contains("\"paid\""));
      assertThat(shop.http.get("/items/3").body()).contains("499 of 500 left");
      sellsToManyAtOnce(shop);
      degradesUnderPressure(shop);
    }
  }

  @Test
  void postgresqlSampleSellsAndStillServesTheCatalogueWithTheDatabaseStopped() throws Exception {
    try (Postgres postgres = Postgres.create();
        var shop =
            new Sample(
                "postgresql.conf", Map.of("DB_URL", postgres.url(), "DB_USER", postgres.user()))) {
      shop.save("databases.main.borrow-timeout = 1s");
      shop.start();
      sellsBothWays(shop);

      postgres.stop();

      assertThat(shop.order("/checkout/queued", "customer=1&item=1").statusCode()).isEqualTo(503);
      // Past the page's ttl, so that the cache has tried the application and kept what it had.
      eventually(() -> shop.http.get("/").headers().firstValueAsLong("Age").orElse(0) >= 2);
      HttpResponse<String> catalogue = shop.http.get("/");
      assertThat(catalogue.statusCode()).isEqualTo(200);
      assertThat(catalogue.body()).contains("Studio headphones");
    }
  }

  @Test
  void mysqlSampleSellsOnMariaDbWithItsDriverFromLib() throws Exception {
    String driver = Project.locationOf(org.mariadb.jdbc.Driver.class).toString();
    try (MariaDb mariaDb = MariaDb.create();
        var shop =
            new Sample(
                "mysql.conf",
                Map.of("DB_URL", mariaDb.url(), "DB_USER", mariaDb.user()),
                "--lib",
                driver)) {
      shop.start();
      sellsBothWays(shop);
    }
  }

  @Test
  void clusterSampleSellsOnlyWhileRedisCanTellWhichPassesAreSpent() throws Exception {
    try (Postgres postgres = Postgres.create();
        Redis redis = Redis.create();
        var shop =
            new Sample(
                "cluster.conf",
                Map.of(
                    "DB_URL", postgres.url(),
                    "DB_USER", postgres.user(),
                    "REDIS_URL", redis.url(),
                    "GOVERNOR_SECRET", "q3Jx0mW7vT1bZk9sYd4HnR8cLp2fGa6UeB5iKo0XyNw="))) {
      shop.start();
      sellsBothWays(shop);
      String hidden = shop.hidden("/checkout");

      redis.kill();

      assertThat(shop.http.post(hidden + "?customer=1&item=1", "").statusCode()).isEqualTo(503);
      assertThat(shop.http.status("/")).isEqualTo(200);
    }
  }

  private static void sellsBothWays(Sample shop) throws Exception {
    assertThat(shop.http.get("/").body()).contains("Studio headphones", "$49.00");
    assertThat(shop.http.get("/reviews/1").body()).contains("I no longer hear the office.");
    assertThat(shop.http.post("/checkout?customer=1&item=1", "").statusCode()).isEqualTo(404);
    assertThat(shop.order("/checkout", "customer=me&item=1").statusCode()).isEqualTo(400);

    assertThat(shop.order("/checkout", "customer=1&item=1").statusCode()).isEqualTo(201);
    HttpResponse<String> queued = shop.order("/checkout/queued", "customer=2&item=2");

    assertThat(queued.statusCode()).isEqualTo(202);
    eventually(() -> shop.http.get(location(queued)).body().contains("\"paid\""));
    eventually(() -> shop.http.get("/report").body().contains("sent 2 messages and dropped 0"));
    assertThat(shop.http.get("/report").body()).contains("The books balance.", "$73.00");
    eventually(() -> shop.http.get("/").body().contains("Best sellers"));
  }

  private static void sellsToManyAtOnce(Sample shop) {
    var paths = Stream.generate(() -> shop.hidden("/checkout")).limit(8).toList();
    var orders =
        paths.stream()
            .map(path -> shop.http.begin("POST", path + "?customer=5&item=3", ""))
            .toList();

    assertThat(orders).map(order -> order.join().statusCode()).containsOnly(201);
  }

  private static void degradesUnderPressure(Sample shop) {
    shop.save("pressure = always");

    eventually(() -> shop.http.get("/reviews/1").body().contains("reviews are resting"));
    eventually(() -> !shop.http.get("/").body().contains("Best sellers"));
    assertThat(shop.http.get("/").body()).contains("Studio headphones");
    assertThat(shop.order("/checkout", "customer=1&item=1").statusCode()).isEqualTo(201);
  }

  private static String location(HttpResponse<String> response) {
    return response.headers().firstValue("Location").orElseThrow();
  }
}
