package io.governor.redis;

import java.util.Set;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Finds the node of a Redis Cluster that serves Governor's hash slot. All keys are in one slot,
 * since a decision reads the epoch and the nodes' heartbeats atomically with its own key.
 *
 * <p>A node that has lost the slot, or is moving it, answers with a redirection. That ends the
 * session like any failure, and the next one opens where the slot has gone.
 */
final class SlotOwner implements Locator {
  private final Set<HostAndPort> seeds;
  private final JedisClientConfig config;
  private final String hashTag;

  /** Kept between sessions: when the listed nodes are down, it asks those that it has heard of. */
  private @Nullable ClusterConnectionProvider slots;

  SlotOwner(Endpoint redis, ClusterSettings settings) {
    seeds = Set.copyOf(redis.hosts());
    config = redis.primaryConfig(settings.setupTimeout());
    hashTag = "{db" + redis.database() + "}";
  }

  @Override
  public HostAndPort find() {
    if (slots == null) {
      var pools = new GenericObjectPoolConfig<Connection>();
      pools.setJmxEnabled(false);
      slots = new ClusterConnectionProvider(seeds, config, pools);
    } else {
      slots.renewSlotCache();
    }
    return slots.getNode(JedisClusterCRC16.getSlot(hashTag));
  }

  @Override
  public String hashTag() {
    return hashTag;
  }

  @Override
  public String explain(String reason) {
    return reason.matches("(?s)(ASK|TRYAGAIN) .*|.*non local key.*")
        ? "slot " + JedisClusterCRC16.getSlot(hashTag) + " is being moved to another node"
        : reason;
  }

  @Override
  public void close() {
    if (slots != null) {
      slots.close();
    }
  }
}
