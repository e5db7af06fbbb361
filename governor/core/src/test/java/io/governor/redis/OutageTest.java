package io.governor.redis;

import static io.governor.core.gate.SpentRecord.Outcome.ACCEPTED;
import static io.governor.core.gate.SpentRecord.Outcome.SPENT;
import static io.governor.core.gate.SpentRecord.Outcome.UNAVAILABLE;
import static io.governor.core.limit.Limits.admitted;
import static io.governor.core.limit.Limits.charge;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.core.gate.SpentRecord.Outcome;
import io.governor.core.limit.Charge;
import io.governor.core.limit.Limiter;
import io.governor.redis.ManualCluster.ClusterNode;
import io.governor.testing.Redis;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

/** Two running nodes of three, while nodes die and Redis is lost, emptied and restarted. */
class OutageTest {
  private static final String SHORT_LOG = "rate = \"90/s\", algorithm = sliding-log";
  private static final String LONG_LOG = "rate = \"90/h\", algorithm = sliding-log";

  @AutoClose private static Redis server;

  @AutoClose private final ManualCluster cluster = new ManualCluster(server);
  private final ClusterNode one = cluster.start(3);
  private final ClusterNode two = cluster.start(3);

  @BeforeAll
  static void startRedis() {
    server = Redis.create();
  }

  private static Outcome spend(ClusterNode node, String id, Instant issued) {
    return node.cluster.spentRecord().spend(id, 1, issued, issued.plusSeconds(60));
  }

  @ParameterizedTest
  @CsvSource({
    "90/s, token-bucket, 1800, 1830",
    "2/s, token-bucket, 39, 41",
    "90/s, leaky-bucket, 1800, 1831",
    "90/s, fixed-window, 1770, 1830",
    "2/s, fixed-window, 39, 41",
    "90/s, sliding-log, 1710, 1770",
    "2/s, sliding-log, 0, 0",
    "2/20s, sliding-log, 2, 2"
  })
  void withoutRedisANodeAdmitsItsShareInAMinute(
      String rate, String algorithm, int least, int most) {
    Limiter limiter = one.limit("rate = \"%s\", algorithm = %s".formatted(rate, algorithm));
    one.cutOff();
    long admitted = 0;
    for (int millis = 0; millis < 60_000; millis += 2) {
      admitted += admitted(limiter, "ana", 1);
      cluster.time.advance(ofMillis(2));
    }
    assertThat(admitted).isBetween((long) least, (long) most);
  }

  @Test
  void aCostAboveTheShareIsAdmittedAndOwed() {
    Limiter limiter = one.limit("rate = \"9/9s\", concurrent = 6");
    one.cutOff();
    charge(limiter, "ana", 8).refund();
    assertThat(charge(limiter, "ana", 8).refusal()).isNull();
    assertThat(charge(limiter, "ana").refusal().retryAfterSeconds()).isEqualTo(18);
    assertThat(admitted(limiter, "mira", 3)).as("a third of the permits").isEqualTo(2);
  }

  @Test
  void aDeadNodesPermitsComeBackAndALiveNodesDoNot() {
    Charge running = charge(two.limit("concurrent = 3"), "ana");
    assertThat(admitted(one.limit("concurrent = 3"), "ana", 3)).isEqualTo(2);
    cluster.advance(ofSeconds(60));
    one.die();
    cluster.advance(ofMillis(4900));
    assertThat(admitted(two.limit("concurrent = 3"), "ana", 3)).isZero();
    cluster.advance(ofMillis(100));
    assertThat(admitted(two.limit("concurrent = 3"), "ana", 3)).isEqualTo(2);
    assertThat(running.refusal()).isNull();
  }

  @Test
  void permitsInUseAreKnownAgainToARedisThatWasEmptied() {
    assertThat(admitted(one.limit("concurrent = 3"), "ana", 2)).isEqualTo(2);
    cluster.advance(ofMillis(200));
    cluster.empty();
    cluster.advance(ofMillis(200));
    one.flush();
    assertThat(admitted(two.limit("concurrent = 3"), "ana", 3)).isOne();
  }

  @Test
  void aShortLogLeavesUnusedTheSharesOfNodesThatAreNotHeardOrJustBack() {
    Limiter limiter = one.limit(SHORT_LOG);
    Limiter alone = two.limit(SHORT_LOG);
    assertThat(admitted(limiter, "a", 1)).as("Redis was found empty").isZero();
    cluster.advance(ofSeconds(1));
    assertThat(admitted(limiter, "b", 99)).isEqualTo(60);
    assertThat(two.cluster.status().nodesHeard()).isEqualTo(2);

    two.cutOff();
    cluster.advance(ofMillis(1700));
    assertThat(admitted(alone, "c", 99)).isZero();
    cluster.advance(ofMillis(100));
    assertThat(admitted(alone, "c", 99)).isEqualTo(30);
    two.rejoin();
    assertThat(admitted(limiter, "c", 99)).isEqualTo(30);
    cluster.advance(ofSeconds(1));
    assertThat(admitted(limiter, "c", 99)).isEqualTo(60);
  }

  @Test
  void aLongLogGoesOnFromItsLastCountWithoutRedisAndWithAnEmptyOne() {
    Limiter limiter = one.limit(LONG_LOG);
    assertThat(admitted(limiter, "ana", 60)).isEqualTo(60);
    one.cutOff();
    assertThat(admitted(limiter, "ana", 99)).isEqualTo(10);

    cluster.advance(ofSeconds(1));
    cluster.empty();
    one.rejoin();
    assertThat(admitted(limiter, "ana", 99)).isEqualTo(20);
    assertThat(admitted(two.limit(LONG_LOG), "ana", 99)).isZero();
  }

  @Test
  void whatANodeAdmittedAloneCountsInALongLogOnceRedisIsBack() {
    Limiter limiter = one.limit(LONG_LOG);
    assertThat(admitted(limiter, "ana", 30)).isEqualTo(30);
    one.cutOff();
    assertThat(admitted(limiter, "ana", 99)).isEqualTo(20);
    assertThat(admitted(two.limit(LONG_LOG), "ana", 25)).isEqualTo(25);

    one.rejoin();
    assertThat(admitted(limiter, "ana", 99)).isEqualTo(90 - 30 - 20 - 25);
  }

  @Test
  void settingRedissClockBackChangesNothing() {
    Limiter limiter = one.limit("rate = \"1/s\"");
    assertThat(admitted(limiter, "ana", 2)).isOne();
    cluster.moveRedisClock(ofHours(-1));
    assertThat(admitted(two.limit("rate = \"1/s\""), "ana", 2)).isZero();
    cluster.advance(ofSeconds(1));
    assertThat(admitted(limiter, "ana", 2)).isOne();
  }

  @Test
  void aPassIsAcceptedOnceAcrossNodesUnlessItIsGivenBackOrExpires() {
    cluster.advance(ofSeconds(1));
    Instant issued = cluster.now();
    assertThat(spend(one, "pass", issued)).isEqualTo(ACCEPTED);
    assertThat(spend(two, "pass", issued)).isEqualTo(SPENT);
    one.cluster.spentRecord().giveBack("pass");
    assertThat(spend(one, "pass", issued)).isEqualTo(ACCEPTED);

    two.cutOff();
    assertThat(spend(two, "other", issued)).isEqualTo(UNAVAILABLE);
    cluster.advance(ofSeconds(60));
    assertThat(spend(one, "other", issued)).isEqualTo(SPENT);
  }

  @Test
  void aPassFromBeforeRedisWasEmptiedIsRefused() {
    cluster.advance(ofSeconds(1));
    Instant issued = cluster.now();
    assertThat(spend(one, "pass", issued)).isEqualTo(ACCEPTED);
    cluster.empty();
    assertThat(spend(two, "pass", issued)).isEqualTo(SPENT);
    cluster.advance(ofMillis(1));
    assertThat(spend(two, "new", cluster.now())).isEqualTo(ACCEPTED);
  }

  @Test
  void aPassIsRefusedOnceRedisHasEvictedItsRecord() {
    cluster.advance(ofSeconds(1));
    Instant issued = cluster.now();
    assertThat(spend(one, "pass", issued)).isEqualTo(ACCEPTED);
    Jedis redis = cluster.redis();
    // Were the epoch evicted too, Redis would merely look empty.
    redis.persist("governor:1:epoch");
    redis.configSet(Map.of("maxmemory-policy", "volatile-ttl", "maxmemory", "1"));
    await().until(() -> redis.keys("*spent*").isEmpty());
    redis.configSet("maxmemory", "0");

    assertThat(spend(two, "pass", issued)).isEqualTo(SPENT);
    cluster.advance(ofMillis(1));
    assertThat(spend(two, "new", cluster.now())).isEqualTo(ACCEPTED);
  }

  @Test
  void aPassIsRefusedByARedisThatRestartsFromAnOlderSnapshot() {
    cluster.advance(ofSeconds(1));
    cluster.redis().save();
    Instant issued = cluster.now();
    assertThat(spend(one, "pass", issued)).isEqualTo(ACCEPTED);

    cluster.restartRedis();
    assertThat(cluster.redis().exists("governor:1:epoch")).isTrue();
    cluster.advance(ofSeconds(1));
    assertThat(spend(two, "pass", issued)).isEqualTo(SPENT);
  }
}
