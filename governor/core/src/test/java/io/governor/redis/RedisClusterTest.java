package io.governor.redis;

import static io.governor.core.limit.Limits.admitted;
import static io.governor.redis.Traffic.awaitError;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.limit.Limits;
import io.governor.testing.Redis;
import io.governor.testing.RedisCluster;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Nodes on a real Redis Cluster. */
@Tag("matrix")
class RedisClusterTest {
  @AutoClose private RedisCluster redis;

  @BeforeEach
  void startRedis() {
    redis = new RedisCluster("{db0}");
  }

  @Test
  void aReshardingKeepsBothPromisesAndEveryCount() {
    try (var traffic = new Traffic(urlOf(redis.bystander))) {
      traffic.awaitService();
      traffic.awaitVendorCalls();
      assertThat(admitted(nineADay(traffic.nodes.get(0)), "ana", 9)).isPositive();
      String count = redis.source.cli("keys", "{db0}governor:1:balance:*");
      assertThat(count).isNotEmpty();

      redis.reshard();
      traffic.awaitServiceFrom(redis.target);
      assertThat(redis.source.cli("dbsize")).isEqualTo("0");
      assertThat(redis.target.cli("exists", count)).isEqualTo("1");
      traffic.assertPromisesKept();
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
  void aCrashOfTheOnlyListedNodeKeepsBothPromisesThoughWritesAreLost() {
    redis.reshard();
    try (var traffic = new Traffic(urlOf(redis.target))) {
      traffic.awaitService();
      traffic.awaitVendorCalls();
      redis.replica.cli("config", "set", "masteruser", "nobody", "masterauth", "keeps it behind");
      redis.target.cli("client", "kill", "type", "replica");
      traffic.awaitService();
      redis.target.kill();
      traffic.awaitServiceFrom(redis.replica);
      traffic.assertPromisesKept();
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
  void aSlotLeftHalfMovedKeepsBothPromisesAndIsNamed() {
    try (var traffic = new Traffic(urlOf(redis.bystander))) {
      traffic.awaitService();
      traffic.awaitVendorCalls();
      String slot = redis.source.cli("cluster", "keyslot", "{db0}");
      redis.target.cli(
          "cluster", "setslot", slot, "importing", redis.source.cli("cluster", "myid"));
      redis.source.cli(
          "cluster", "setslot", slot, "migrating", redis.target.cli("cluster", "myid"));
      awaitError(traffic.nodes.get(0), "slot " + slot + " is being moved");
      traffic.awaitVendorCalls();

      redis.source.cli("--cluster", "fix", redis.source.address(), "--cluster-yes");
      traffic.awaitServiceFrom(redis.target);
      traffic.assertPromisesKept();
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
  void databaseNumbersCountApartAndAWrongSchemeIsExplained() {
    try (Redis standalone = Redis.create();
        Cluster one = Traffic.node(urlOf(redis.source) + "/1", 1);
        Cluster two = Traffic.node(urlOf(redis.source) + "/2", 2);
        Cluster plain = Traffic.node(redis.source.url(), 3);
        Cluster noCluster = Traffic.node(urlOf(standalone), 4)) {
      await().atMost(1, MINUTES).until(() -> one.status().connected() && two.status().connected());
      assertThat(admitted(nineADay(one), "ana", 20)).isEqualTo(9);
      assertThat(admitted(nineADay(two), "ana", 20)).isEqualTo(9);
      awaitError(plain, "redis-cluster://");
      awaitError(noCluster, "cluster support disabled");
    }
  }

  private static String urlOf(Redis node) {
    return "redis-cluster://" + node.address();
  }

  private static Limiter nineADay(Cluster node) {
    var limiters = new Limiters(System::nanoTime, new Random(1), Limits.HEAP, node.store());
    return Limits.load(limiters, "rate = \"9/day\"");
  }
}
