package io.governor.redis;

import io.governor.core.conf.Block;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.Setting;
import io.governor.core.limit.LimitRule;
import io.governor.core.policy.Policy;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The conf's {@code cluster} block.
 *
 * @param redis null if the nodes share nothing
 */
public record ClusterSettings(
    @Nullable Endpoint redis, int nodes, Duration timeout, int connections) {
  private static final int MOST_NODES = 1000;
  private static final int MOST_CONNECTIONS = 64;
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMillis(100);
  private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration SHORTEST_SETUP = Duration.ofSeconds(1);

  /** Redis runs one script at a time, so more connections would only make the batches smaller. */
  private static final int AUTO_CONNECTIONS = 1;

  /** Reads the conf's block, and checks that it gives the policy all that it needs. */
  public static ClusterSettings read(Block conf, Policy policy) {
    ClusterSettings cluster = read(conf.section("cluster"));
    for (LimitRule limit : policy.limits().values()) {
      if (limit.shared() && !cluster.hasRedis()) {
        throw new ConfException(
            limit.origin(), "limits." + limit.name() + ": shared = true needs cluster.redis");
      }
    }
    if (cluster.nodes() > 1 && !policy.gates().isEmpty()) {
      if (policy.secret() == null) {
        throw conf.section("gates")
            .mistake("on several nodes, gates need a \"secret\", to accept each other's passes");
      }
      if (!cluster.hasRedis()) {
        throw conf.section("gates")
            .mistake("on several nodes, gates need cluster.redis, or each would accept a pass");
      }
    }
    return cluster;
  }

  /** Reads the block, which may be empty. */
  static ClusterSettings read(Setting setting) {
    Block block = setting.block("redis", "trust", "nodes", "timeout", "connections");
    Optional<Endpoint> redis =
        block.find("redis").map(url -> RedisUrl.read(url, block.find("trust")));
    if (redis.isPresent() && block.find("nodes").isEmpty()) {
      throw block.mistake(
          "\"redis\" needs \"nodes\": without Redis, each node uses that part of a shared limit");
    }
    return new ClusterSettings(
        redis.orElse(null),
        block.find("nodes").map(s -> s.count(1, MOST_NODES)).orElse(1),
        block.find("timeout").map(ClusterSettings::timeout).orElse(DEFAULT_TIMEOUT),
        block
            .unlessAuto("connections")
            .map(s -> s.count(1, MOST_CONNECTIONS))
            .orElse(AUTO_CONNECTIONS));
  }

  /**
   * The timeout for connecting. It is longer than a call's, since a handshake and the first use of
   * the code are slow, and no request waits for them.
   */
  Duration setupTimeout() {
    return timeout.compareTo(SHORTEST_SETUP) > 0 ? timeout : SHORTEST_SETUP;
  }

  public boolean hasRedis() {
    return redis != null;
  }

  private static Duration timeout(Setting setting) {
    Duration timeout = setting.duration();
    if (timeout.toMillis() < 1 || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw setting.mistake("expected 1ms to 5s, found " + setting.text());
    }
    return timeout;
  }
}
