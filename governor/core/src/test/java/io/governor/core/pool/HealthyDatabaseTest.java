package io.governor.core.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.core.policy.Policies;
import io.governor.testing.PgBouncer;
import io.governor.testing.Postgres;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A database that is slow, busy or full is not out of reach: no request fails for it. */
class HealthyDatabaseTest {
  private static Postgres postgres;

  private final ThreadLocal<Borrower> request = new ThreadLocal<>();
  private final List<Future<?>> queries = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void start() {
    postgres = Postgres.create();
  }

  @AfterAll
  static void stop() {
    if (postgres != null) {
      postgres.close();
    }
  }

  /** Each case waits for seconds, so they run side by side. */
  @TestFactory
  List<DynamicTest> noRequestFails() {
    return List.of(
        begun(
            "behind PgBouncer",
            HealthyDatabaseTest::longQueriesThatFillPgBouncerFinishAndSoDoesOneBehindThem),
        begun("suspended", HealthyDatabaseTest::queriesFinishWhileHikariIsSuspended),
        begun("slow login", HealthyDatabaseTest::slowLoginIsWaitedFor),
        begun("full", HealthyDatabaseTest::poolLargerThanTheDatabaseAllowsServesWithWhatItHas));
  }

  private interface Case {
    void run(HealthyDatabaseTest test) throws Exception;
  }

  private static DynamicTest begun(String name, Case each) {
    var task =
        new FutureTask<>(
            () -> {
              each.run(new HealthyDatabaseTest());
              return null;
            });
    new Thread(task).start();
    return DynamicTest.dynamicTest(name, () -> task.get(1, TimeUnit.MINUTES));
  }

  private void longQueriesThatFillPgBouncerFinishAndSoDoesOneBehindThem() throws Exception {
    try (var bouncer = PgBouncer.before(postgres, 2);
        Pool pool = open(bouncer.url(), "user = postgres, pool = 3")) {
      query(pool, "SELECT pg_sleep(5)");
      query(pool, "SELECT pg_sleep(5)");
      await().until(() -> pool.inUse() == 2);
      Thread.sleep(1000); // Long enough for HikariCP to validate the next connection.
      query(pool, "SELECT 1");

      assertAllFinish(pool);
    }
  }

  private void queriesFinishWhileHikariIsSuspended() throws Exception {
    try (var hikari = new HikariDataSource()) {
      hikari.setJdbcUrl(postgres.url());
      hikari.setUsername(postgres.user());
      hikari.setAllowPoolSuspension(true);
      hikari.getConnection().close();
      DatabaseRule rule = rule(postgres.url(), "");
      try (var pool = TestPools.open(rule, HikariSource.of(hikari), request::get)) {
        query(pool, "SELECT pg_sleep(5)");
        await().until(() -> hikari.getHikariPoolMXBean().getActiveConnections() == 1);
        hikari.getHikariPoolMXBean().suspendPool();
        query(pool, "SELECT 1");
        queries.get(0).get();
        hikari.getHikariPoolMXBean().resumePool();

        assertAllFinish(pool);
      }
    }
  }

  private void slowLoginIsWaitedFor() throws Exception {
    String url = postgres.url() + "?options=-c%20post_auth_delay=2";
    try (Pool pool = open(url, "user = postgres, hikari.minimumIdle = 0")) {
      query(pool, "SELECT 1");

      assertAllFinish(pool);
    }
  }

  private void poolLargerThanTheDatabaseAllowsServesWithWhatItHas() throws Exception {
    try (Pool admin = open(postgres.url(), "user = postgres, pool = 1")) {
      query(admin, "CREATE ROLE modest LOGIN CONNECTION LIMIT 1");
      assertAllFinish(admin);
    }
    try (Pool pool = open(postgres.url(), "user = modest, pool = 2")) {
      query(pool, "SELECT pg_sleep(2)");
      query(pool, "SELECT pg_sleep(2)");

      assertAllFinish(pool);
    }
  }

  private void assertAllFinish(Pool pool) throws Exception {
    for (Future<?> query : queries) {
      query.get();
    }
    assertThat(pool.failures()).isZero();
    assertThat(pool.outage()).isNull();
  }

  private void query(Pool pool, String sql) {
    var task =
        new FutureTask<>(
            () -> {
              request.set(TestPools.request());
              try (Connection connection = pool.getConnection();
                  Statement statement = connection.createStatement()) {
                return statement.execute(sql);
              }
            });
    queries.add(task);
    new Thread(task).start();
  }

  private Pool open(String url, String keys) {
    DatabaseRule rule = rule(url, keys);
    return TestPools.open(rule, HikariSource.open(rule), request::get);
  }

  private static DatabaseRule rule(String url, String keys) {
    return Policies.of("databases.main { url = \"%s\"\n%s }".formatted(url, keys))
        .databases()
        .get("main");
  }
}
