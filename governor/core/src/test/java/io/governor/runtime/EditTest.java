package io.governor.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Enforcement;
import io.governor.core.conf.ConfException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an edit of the conf does to a running node. */
class EditTest {
  private static final String ROUTE = "routes += { match = \"/*\", limits = [each] }\n";

  @Test
  void aSpentBucketStaysSpentWhateverElseIsEdited() {
    String limit = "limits.each { key = address, rate = \"1/day\" }\n";
    try (var site = new Site(limit + ROUTE)) {
      assertThat(site.get("/")).isEqualTo(200);
      for (String edit :
          List.of(limit + ROUTE, ROUTE + limit, "limits.a.rate = \"1/s\"\n" + limit + ROUTE)) {
        site.edit(edit);
        assertThat(site.get("/")).isEqualTo(429);
      }
    }
  }

  @Test
  void aLowerBurstAppliesToAKeyThatIsInUse() {
    String conf = "limits.each { key = address, rate = \"1/day\", burst = %d }\n" + ROUTE;
    try (var site = new Site(conf.formatted(100))) {
      assertThat(site.served(4, "/")).isEqualTo(4);
      site.edit(conf.formatted(10));
      assertThat(site.served(20, "/")).isEqualTo(6);
    }
  }

  @Test
  void aShrunkBulkheadLetsNobodyInUntilFewerThanItsNewMaxRun() {
    String conf = "bulkheads.b { max = %d, wait = 0s }, routes += { match = \"/\", bulkhead = b }";
    try (var site = new Site(conf.formatted(10))) {
      List<Admission> running = Stream.generate(() -> site.hold("/")).limit(8).toList();
      site.edit(conf.formatted(4));

      running.subList(0, 4).forEach(Admission::close);
      assertThat(site.get("/")).isEqualTo(503);
      running.get(4).close();
      assertThat(site.get("/")).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "limits.other.rate = fast, is not a rate",
    "databases.more.url = \"jdbc:unknown:x\", no JDBC driver",
    "'cluster { redis = \"redis://127.0.0.1:1\", nodes = 2 }', needs a restart"
  })
  void anEditWithOneBadPartChangesNothingAtAll(String bad, String why) {
    String conf =
        """
        limits.each { rate = "%1$d/day" }
        databases.main { url = "jdbc:h2:mem:edit", pool = %1$d }
        bulkheads.b.max = %1$d
        filter.max-waiting = %1$d
        """
            + ROUTE;
    try (var site = new Site(conf.formatted(2))) {
      Enforcement before = site.node.enforcement();

      assertThatThrownBy(() -> site.edit(conf.formatted(5) + bad))
          .isInstanceOf(ConfException.class)
          .hasMessageContaining(why);

      assertThat(site.node.enforcement()).isSameAs(before);
      assertThat(before.limiters().get("each").rule().quota().capacity()).isEqualTo(2);
      assertThat(before.pools().get("main").rule().size()).isEqualTo(2);
      assertThat(before.bulkheads().status().bulkheads())
          .anyMatch(b -> b.rule().name().equals("b") && b.budget() == 2);
      assertThat(before.waitSlots().places()).isEqualTo(2);
    }
  }

  @Test
  void anEmptiedConfIsTakenForAnAccident() {
    try (var site = new Site("limits.each.rate = \"1/s\"")) {
      assertThatThrownBy(() -> site.edit("# only this\n")).hasMessageContaining("is empty");
    }
  }

  @Test
  void aKeyNeedsARestartForAsLongAsItDiffersFromTheStart() {
    String conf = "databases.main { url = \"jdbc:h2:mem:%s\", pool = %d }";
    try (var site = new Site(conf.formatted("a", 1))) {
      assertThat(site.edit(conf.formatted("b", 2))).containsExactly("databases.main.url");
      assertThat(site.edit(conf.formatted("b", 3))).containsExactly("databases.main.url");
      assertThat(site.edit(conf.formatted("a", 3))).isEmpty();
    }
  }

  @Test
  void removingADatabaseNeedsARestartWheneverItWasAdded() {
    String first = "databases.first.url = \"jdbc:h2:mem:first\"\n";
    try (var site = new Site(first)) {
      site.edit(first + "databases.later.url = \"jdbc:h2:mem:later\"");

      assertThat(site.edit("mode = enforce")).containsExactly("databases.first", "databases.later");
      assertThat(site.edit(first)).containsExactly("databases.later");
    }
  }

  @Test
  void aHundredEditsDuringASurgeLoseNoRequestAndNoPermit() {
    String conf =
        """
        limits.each { rate = "1/day", burst = 1000000000, concurrent = %1$d0 }
        bulkheads.b%2$d { max = %1$d, queue = 100, wait = 1min }
        routes += { match = "/*", bulkhead = b%2$d, reserve = 1 }
        """
            + ROUTE;
    try (var site = new Site(conf.formatted(1, 0))) {
      var surging = new AtomicBoolean(true);
      var served = new AtomicLong();
      Runnable client =
          () -> {
            while (surging.get()) {
              assertThat(site.get("/")).isEqualTo(200);
              served.incrementAndGet();
            }
          };
      var clients =
          Stream.generate(() -> CompletableFuture.runAsync(client, job -> new Thread(job).start()))
              .limit(6)
              .toList();
      try {
        for (int edit = 1; edit <= 100; edit++) {
          long before = served.get();
          site.edit(conf.formatted(1 + edit % 3, edit / 10 % 2));
          await().pollInterval(Duration.ofMillis(1)).until(() -> served.get() > before + 10);
        }
      } finally {
        surging.set(false);
      }
      clients.forEach(CompletableFuture::join);

      Enforcement enforcement = site.node.enforcement();
      assertThat(enforcement.waitSlots().taken()).isZero();
      assertThat(enforcement.bulkheads().status().bulkheads()).allMatch(b -> b.running() == 0);
      var limiter = enforcement.limiters().get("each");
      assertThat(limiter.charge("", limiter.rule().quota(), 0, 0).rateLimitItems())
          .contains("=" + (1_000_000_000 - served.get()) + ";", "=19");
    }
  }
}
