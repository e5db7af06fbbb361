package io.governor.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.limit.LimiterContract;
import io.governor.core.limit.Limiters;
import io.governor.testing.Redis;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

class SharedLimiterTest extends LimiterContract {
  @AutoClose private static Redis server;

  @AutoClose private final ManualCluster cluster = new ManualCluster(server);
  private final ManualCluster.ClusterNode node = cluster.start(1);

  @BeforeAll
  static void startRedis() {
    server = Redis.create();
  }

  @BeforeEach
  void letTheFirstWindowPass() {
    cluster.advance(Duration.ofSeconds(11));
  }

  @AfterEach
  void redisDecidedEverythingAndEveryKeyExpires() {
    cluster.advance(Duration.ZERO);
    assertThat(node.cluster.status().lastError()).isNull();
    assertThat(cluster.redis().keys("governor:1:*"))
        .hasSizeGreaterThan(2)
        .allSatisfy(key -> assertThat(cluster.redis().pttl(key)).as(key).isPositive());
  }

  @Override
  protected Limiters limiters() {
    return node.limiters;
  }

  @Override
  protected void advance(Duration duration) {
    cluster.advance(duration);
  }
}
