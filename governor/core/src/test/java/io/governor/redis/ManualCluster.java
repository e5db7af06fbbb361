package io.governor.redis;

import io.governor.core.conf.ConfFile;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.limit.Limits;
import io.governor.core.time.ManualTime;
import io.governor.testing.Redis;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import redis.clients.jedis.Jedis;

/** Nodes on a real Redis. Their clocks, and the one that the script reads, move only when told. */
final class ManualCluster implements AutoCloseable {
  private static final String CLOCK = "test:clock";
  private static final Script SCRIPT =
      new Script("local now, GRACE = tonumber(redis.call('GET', '" + CLOCK + "')), 600000");

  /** One node. While it is cut off, it has no session and its heartbeats go nowhere. */
  final class ClusterNode {
    final Cluster cluster;
    final Limiters limiters;

    private ClusterNode(ClusterSettings settings) {
      Clock wallClock = ((InstantSource) ManualCluster.this::now).withZone(ZoneOffset.UTC);
      cluster = new Cluster(settings, SCRIPT, time, wallClock, random);
      limiters = new Limiters(time, random, Limits.HEAP, cluster.store());
    }

    Limiter limit(String settings) {
      return Limits.load(limiters, settings);
    }

    /** Falls silent without a word to Redis, as a killed process does. */
    void die() {
      beating.remove(this);
    }

    /** Loses its connections, and cannot open others. */
    void cutOff() {
      die();
      disconnect();
    }

    void flush() {
      cluster.redis().session().flush();
    }

    private void disconnect() {
      cluster.redis().session().close();
    }

    void rejoin() {
      beating.add(this);
      cluster.beat();
    }
  }

  final ManualTime time = new ManualTime();

  private final Redis server;
  private final Random random = new Random(1);
  private final List<ClusterNode> members = new ArrayList<>();
  private final List<ClusterNode> beating = new ArrayList<>();
  private Duration redisAhead = Duration.ZERO;
  private Jedis redis;

  ManualCluster(Redis server) {
    this.server = server;
    redis = new Jedis("127.0.0.1", server.port());
    empty();
  }

  /** Starts a node of a cluster of so many. */
  ClusterNode start(int nodes) {
    return start(nodes, server.url());
  }

  /** Starts a node that has another way to Redis. */
  ClusterNode start(int nodes, String url) {
    String conf = "redis = \"%s\", nodes = %d, timeout = 5s".formatted(url, nodes);
    var node = new ClusterNode(ClusterSettings.read(ConfFile.parse(conf)));
    members.add(node);
    node.rejoin();
    return node;
  }

  Jedis redis() {
    return redis;
  }

  Instant now() {
    return Instant.parse("2030-06-18T10:00:00Z").plusNanos(time.nanos());
  }

  /** Moves the clocks, and then each node's heart beats once. */
  void advance(Duration duration) {
    // A call that is still on its way would be too late by the new time.
    members.forEach(ClusterNode::flush);
    time.advance(duration);
    setClock();
    beating.forEach(node -> node.cluster.beat());
  }

  void moveRedisClock(Duration by) {
    redisAhead = redisAhead.plus(by);
    setClock();
  }

  void empty() {
    redis.flushAll();
    setClock();
  }

  /** Kills Redis and starts it again, with whatever it has saved. */
  void restartRedis() {
    members.forEach(ClusterNode::disconnect);
    redis.close();
    server.kill();
    server.start();
    redis = new Jedis("127.0.0.1", server.port());
    setClock();
  }

  @Override
  public void close() {
    members.forEach(node -> node.cluster.close());
    redis.close();
  }

  private void setClock() {
    redis.set(CLOCK, micros());
  }

  private String micros() {
    Instant now = now().plus(redisAhead);
    return Long.toString(ChronoUnit.MICROS.between(Instant.EPOCH, now));
  }
}
