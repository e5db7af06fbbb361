package io.governor.redis;

import static io.governor.core.limit.Limits.admitted;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.core.conf.ConfFile;
import io.governor.core.gate.SpentRecord.Outcome;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.limit.Limits;
import io.governor.testing.Logged;
import io.governor.testing.Redis;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** Nodes as they run in production: on real clocks, with their heartbeats. */
class ClusterTest {
  private static final String PATIENT = "nodes = 3, timeout = 5s";
  private static final String NINE = "rate = \"9/day\"";

  private final Random random = new Random(1);

  private Cluster start(String url, String settings) {
    var read = ClusterSettings.read(ConfFile.parse("redis = \"" + url + "\", " + settings));
    return Cluster.start(read, System::nanoTime, Clock.systemUTC(), new Random(random.nextLong()));
  }

  private Limiter limit(Cluster cluster, String settings) {
    var limiters = new Limiters(System::nanoTime, random, Limits.HEAP, cluster.store());
    return Limits.load(limiters, settings);
  }

  private static void awaitConnected(Cluster cluster, boolean connected) {
    await().atMost(30, SECONDS).until(() -> cluster.status().connected() == connected);
  }

  private static long scriptsRun(Jedis redis) {
    return Long.parseLong(
        redis.info("commandstats").split("cmdstat_evalsha:calls=|$", -1)[1].split(",", -1)[0]);
  }

  @Test
  void sixtyFourThreadsOnTwoNodesAdmitExactlyTheBurst() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(64);
    try (var server = Redis.create();
        var one = start(server.url(), PATIENT);
        var two = start(server.url(), PATIENT)) {
      List<Callable<Long>> clients = new ArrayList<>();
      for (Cluster cluster : List.of(one, two)) {
        Limiter limiter = limit(cluster, "rate = \"1/day\", burst = 100");
        for (int i = 0; i < 32; i++) {
          clients.add(() -> admitted(limiter, "ana", 16));
        }
      }
      long admitted = 0;
      for (Future<Long> client : threads.invokeAll(clients)) {
        admitted += client.get();
      }
      assertThat(admitted).isEqualTo(100);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void aClientKnownToBeOverItsLimitCostsNoRoundTripAndItsKeyIsNotStored() {
    try (var server = Redis.create();
        var cluster = start(server.url(), PATIENT + ", connections = 3");
        var redis = new Jedis("127.0.0.1", server.port())) {
      assertThat(admitted(limit(cluster, NINE), "secret-key", 5000)).isEqualTo(9);
      assertThat(scriptsRun(redis)).isLessThan(200);
      assertThat(redis.keys("*")).hasSize(3).noneMatch(key -> key.contains("secret"));
      assertThat(redis.clientList().lines()).hasSize(3 + 1);
    }
  }

  @Test
  void aNodeStartsWithoutRedisAndJoinsByItselfEachTimeThatItComesBack() {
    try (var server = Redis.create()) {
      server.stop();
      try (var cluster = start(server.url(), PATIENT)) {
        Limiter limiter = limit(cluster, NINE);
        assertThat(cluster.status().lastError()).containsIgnoringCase("refused");
        for (String key : List.of("ana", "mira")) {
          assertThat(admitted(limiter, key, 20)).isEqualTo(3);
          server.start();
          awaitConnected(cluster, true);
          assertThat(admitted(limiter, key, 20)).isEqualTo(9);
          server.kill();
          awaitConnected(cluster, false);
        }
      }
    }
  }

  @Test
  void onlyTheFirstRequestWaitsForAHungRedis() {
    try (var server = Redis.create();
        var cluster = start(server.url(), "nodes = 3, timeout = 500ms")) {
      Limiter limiter = limit(cluster, NINE);
      awaitConnected(cluster, true);
      server.freeze();
      // Were each to wait, these would take more than an hour.
      assertThat(admitted(limiter, "ana", 10_000)).isEqualTo(3);
      assertThat(cluster.decidedAlone()).isEqualTo(10_000);
      awaitConnected(cluster, false);
      server.thaw();
      awaitConnected(cluster, true);
    }
  }

  @Test
  void noConnectionIsIdleLongEnoughForRedisToCloseIt() {
    try (var server = Redis.create("--timeout", "1");
        var cluster = start(server.url(), PATIENT + ", connections = 2");
        var idle = new Jedis("127.0.0.1", server.port())) {
      idle.clientSetname("idle");
      await().atMost(30, SECONDS).until(() -> !server.cli("client", "list").contains("name=idle"));

      Instant issued = Instant.now();
      assertThat(IntStream.range(0, 20))
          .map(id -> cluster.spentRecord().spend("pass" + id, 1, issued, issued.plusSeconds(60)))
          .containsOnly(Outcome.ACCEPTED);
      assertThat(cluster.status().lastError()).isNull();
    }
  }

  @Test
  void forgottenScriptsAreSentAgainWithoutALostDecision() {
    try (var server = Redis.create();
        var cluster = start(server.url(), PATIENT);
        var redis = new Jedis("127.0.0.1", server.port())) {
      redis.scriptFlush();
      assertThat(admitted(limit(cluster, NINE), "ana", 20)).isEqualTo(9);
    }
  }

  @Test
  void tlsAndThePasswordAreCheckedAndThePasswordIsNeverShown() {
    try (var server = Redis.create("p@ss w+rd/", true)) {
      String trust = PATIENT + ", trust = \"" + server.certificate().file() + "\"";
      try (var right = start(server.url() + "/3", trust);
          var untrusting = start(server.url(), PATIENT);
          var wrong = start(server.url().replace("p%40ss", "guess"), trust)) {
        assertThat(admitted(limit(right, NINE), "ana", 20)).isEqualTo(9);
        assertThat(untrusting.status().lastError()).contains("certif");
        assertThat(wrong.status().toString()).contains("WRONGPASS").doesNotContain("guess");
      }
    }
  }

  @Test
  void eachCauseOfAnOutageIsLoggedOnce() {
    try (var server = Redis.create("first", false);
        var redis = new Jedis("127.0.0.1", server.port());
        var log = new Logged("out of reach");
        var cluster = start(server.url(), PATIENT)) {
      redis.auth("first");
      for (int outages = 1; outages <= 2; outages++) {
        redis.configSet("requirepass", "second");
        redis.clientKill(new ClientKillParams().type(ClientType.NORMAL));
        for (int beat = 0; beat < 5; beat++) {
          cluster.beat();
        }
        assertThat(log.lines()).hasSize(2 * outages).last().asString().contains("WRONGPASS");
        assertThat(log.lines().get(2 * outages - 2)).contains("gated route answers 503");

        redis.configSet("requirepass", "first");
        cluster.beat();
      }
    }
  }

  @Test
  void closingReturnsFreedPermitsAndLeavesNoThread() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (var server = Redis.create();
        var redis = new Jedis("127.0.0.1", server.port())) {
      try (var cluster = start(server.url(), PATIENT)) {
        Limits.charge(limit(cluster, "concurrent = 1"), "ana").close();
      }
      assertThat(redis.keys("*permits*")).isEmpty();
      await()
          .untilAsserted(
              () ->
                  assertThat(Thread.getAllStackTraces().keySet())
                      .filteredOn(thread -> !before.contains(thread))
                      .noneMatch(thread -> thread.getName().matches("governor-(redis|heartbeat)")));
    }
  }
}
