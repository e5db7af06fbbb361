package io.governor.testing;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** A new Redis with one replica, and three Sentinels that know it as {@code shop}. */
public final class RedisSentinels implements AutoCloseable {
  private static final String CONF =
      """
      sentinel monitor shop 127.0.0.1 %s 2
      sentinel down-after-milliseconds shop 2000
      sentinel failover-timeout shop 4000
      """;

  public final Redis primary = Redis.create();
  public final Redis replica = Redis.create("--replicaof", "127.0.0.1", "" + primary.port());
  public final List<Redis> sentinels;

  /** Starts them, and waits until they could fail over. */
  public RedisSentinels() {
    // A Sentinel looks for replicas at its start, and then only every ten seconds.
    replica.awaitAnswer("master_link_status:up", "info", "replication");
    sentinels =
        Stream.generate(() -> Redis.sentinel(CONF.formatted(primary.port()))).limit(3).toList();
    sentinels.forEach(each -> each.awaitAnswer("slaves=1,sentinels=3", "info", "sentinel"));
  }

  /** The Sentinels' addresses, with commas between them. */
  public String hosts() {
    return sentinels.stream().map(Redis::address).collect(joining(","));
  }

  public String url() {
    return "redis-sentinel://" + hosts() + "?master=shop";
  }

  /** Orders a failover, which leaves the old primary taking writes for some seconds. */
  public void orderFailover() {
    sentinels.get(0).awaitAnswer("OK", "sentinel", "failover", "shop");
  }

  @Override
  public void close() {
    sentinels.forEach(Redis::close);
    replica.close();
    primary.close();
  }
}
