package io.governor.redis;

import static io.governor.core.gate.SpentRecord.Outcome.UNAVAILABLE;
import static io.governor.redis.Traffic.awaitError;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.testing.Redis;
import io.governor.testing.RedisSentinels;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Nodes that find Redis through three real Sentinels. */
@Tag("matrix")
class SentinelTest {
  @AutoClose private RedisSentinels redis;

  @BeforeEach
  void startRedis() {
    redis = new RedisSentinels();
  }

  @Test
  void anOrderedFailoverKeepsBothPromisesThoughTheOldPrimaryStillTakesWrites() {
    try (var traffic = new Traffic(redis.url())) {
      traffic.awaitService();
      traffic.awaitVendorCalls();
      redis.orderFailover();
      // One node must look for the primary anew, while the others' connections still work.
      redis.sentinels.forEach(
          each ->
              each.awaitAnswer(
                  "" + redis.replica.port(), "sentinel", "get-master-addr-by-name", "shop"));
      Pattern.compile("id=(\\d+) .*cmd=evalsha")
          .matcher(redis.primary.cli("client", "list"))
          .results()
          .limit(1)
          .forEach(client -> redis.primary.cli("client", "kill", "id", client.group(1)));
      traffic.awaitServiceFrom(redis.replica);
      traffic.assertPromisesKept();
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
  void aCrashOfThePrimaryAndOneSentinelKeepsBothPromisesThoughWritesAreLost() {
    try (var traffic = new Traffic(redis.url())) {
      traffic.awaitService();
      traffic.awaitVendorCalls();
      redis.replica.cli("config", "set", "masteruser", "nobody", "masterauth", "keeps it behind");
      redis.primary.cli("client", "kill", "type", "replica");
      traffic.awaitService();
      redis.sentinels.get(0).kill();
      redis.primary.kill();
      traffic.awaitServiceFrom(redis.replica);
      traffic.assertPromisesKept();
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
  void aNodeUsesThePrimaryOnlyWhileItHearsMostSentinels() {
    redis.sentinels.get(0).freeze();
    try (Cluster node = Traffic.node(redis.url(), 1)) {
      await().atMost(1, MINUTES).until(() -> node.status().connected());

      redis.sentinels.get(1).freeze();
      await().atMost(1, MINUTES).until(() -> !node.status().connected());
      Instant now = Instant.now();
      assertThat(node.spentRecord().spend("pass", 1, now, now.plusSeconds(60)))
          .isEqualTo(UNAVAILABLE);
      awaitError(node, "no majority of the Sentinels");

      redis.sentinels.get(0).thaw();
      await().atMost(1, MINUTES).until(() -> node.status().connected());
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
  void aWrongNameLoginOrSchemeIsExplainedAndTheRightOnesWork() {
    try (Cluster misnamed = Traffic.node(redis.url() + "s", 1);
        Cluster direct = Traffic.node(redis.sentinels.get(0).url(), 2)) {
      awaitError(misnamed, "knows no master named shops");
      awaitError(direct, "redis-sentinel://");
    }
    for (Redis sentinel : redis.sentinels) {
      sentinel.cli("acl", "setuser", "asker", "on", ">right", "+@all");
    }
    String url = redis.url() + "&sentinel-user=asker&sentinel-password=";
    try (Cluster wrong = Traffic.node(url + "guess", 1);
        Cluster right = Traffic.node(url + "right", 2)) {
      awaitError(wrong, "WRONGPASS");
      assertThat(wrong.status().toString()).doesNotContain("guess");
      await().atMost(1, MINUTES).until(() -> right.status().connected());
    }
  }
}
