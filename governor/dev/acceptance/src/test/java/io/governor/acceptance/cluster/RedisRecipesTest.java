package io.governor.acceptance.cluster;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import io.governor.testing.Project;
import io.governor.testing.RedisCluster;
import io.governor.testing.RedisSentinels;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The confs that docs/cluster.md gives for Sentinel and Redis Cluster, in the launcher. */
@EnabledIfEnvironmentVariable(named = "CI", matches = ".*")
class RedisRecipesTest {
  private static final String LIMIT =
      """
      cluster.timeout = 1s
      limits.api { rate = "9/day", shared = true }
      routes = [{ match = "/api", limits = [api] }]
      """;

  @Test
  void aRedisThatIsPutUnderSentinelsKeepsItsCounts() throws IOException {
    try (var redis = new RedisSentinels()) {
      String direct = "cluster { redis = \"%s\", nodes = 3 }".formatted(redis.primary.url());
      assertThat(admitted(direct, 5)).isEqualTo(5);
      assertThat(admitted(recipe("sentinel-1,sentinel-2,sentinel-3", redis.hosts()), 9))
          .isEqualTo(4);
    }
  }

  @Test
  void aRedisClusterCountsTheWholeLimit() throws IOException {
    try (var redis = new RedisCluster("{db0}")) {
      String hosts = redis.bystander.address() + "," + redis.replica.address();
      assertThat(admitted(recipe("redis-1,redis-2,redis-3", hosts), 20)).isEqualTo(9);
    }
  }

  private static String recipe(String hosts, String realHosts) throws IOException {
    return Files.readAllLines(Project.root().resolve("docs/cluster.md")).stream()
        .filter(line -> line.contains(hosts))
        .findFirst()
        .orElseThrow()
        .replace(hosts, realHosts);
  }

  private static long admitted(String cluster, int requests) {
    try (Launcher node = Launcher.serving(cluster + "\n" + LIMIT)) {
      eventually(() -> node.metric("governor_redis_connected") == 1);
      return IntStream.range(0, requests).filter(i -> node.http().status("/api") == 200).count();
    }
  }
}
