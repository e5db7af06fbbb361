package io.governor.testing;

import java.util.List;

/**
 * A new Redis Cluster of three primaries. A given key is in the lowest slot of {@link #source}, and
 * only {@link #target} has a replica.
 */
public final class RedisCluster implements AutoCloseable {
  private static final int LAST_SLOT = 16383;
  private static final int SOURCE_SLOTS = 20;

  public final Redis bystander = node();
  public final Redis source = node();
  public final Redis target = node();
  public final Redis replica = node();

  private final List<Redis> nodes = List.of(bystander, source, target, replica);

  /** Starts the nodes, and waits until they serve. */
  public RedisCluster(String key) {
    int slot = Integer.parseInt(source.cli("cluster", "keyslot", key));
    assign(bystander, 0, slot - 1);
    assign(source, slot, slot + SOURCE_SLOTS - 1);
    assign(target, slot + SOURCE_SLOTS, LAST_SLOT);
    for (int i = 0; i < nodes.size(); i++) {
      nodes.get(i).cli("cluster", "set-config-epoch", "" + (i + 1));
      for (Redis earlier : nodes.subList(0, i)) {
        String bus = earlier.cli("config", "get", "cluster-port").lines().toList().get(1);
        nodes.get(i).cli("cluster", "meet", "127.0.0.1", "" + earlier.port(), bus);
      }
    }
    replica.awaitAnswer("OK", "cluster", "replicate", idOf(target));
    replica.awaitAnswer("master_link_status:up", "info", "replication");
    for (Redis node : nodes) {
      node.awaitAnswer("cluster_state:ok", "cluster", "info");
      node.awaitAnswer("slave", "cluster", "nodes");
    }
  }

  /** Moves half of the source's slots to the target, the given key's among them. */
  public void reshard() {
    source.cli(
        "--cluster",
        "reshard",
        source.address(),
        "--cluster-from",
        idOf(source),
        "--cluster-to",
        idOf(target),
        "--cluster-slots",
        "" + SOURCE_SLOTS / 2,
        "--cluster-yes");
  }

  @Override
  public void close() {
    nodes.forEach(Redis::close);
  }

  private static Redis node() {
    return Redis.create(
        "--cluster-enabled", "yes",
        "--cluster-port", "" + Ports.free(),
        "--cluster-node-timeout", "2000",
        "--cluster-replica-validity-factor", "0");
  }

  private static void assign(Redis node, int first, int last) {
    node.cli("cluster", "addslotsrange", "" + first, "" + last);
  }

  private static String idOf(Redis node) {
    return node.cli("cluster", "myid");
  }
}
