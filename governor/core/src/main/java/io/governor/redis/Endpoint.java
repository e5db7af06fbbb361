package io.governor.redis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisProtocol;

/**
 * Where Redis is, and how to log in. Its text shows no password.
 *
 * @param hosts the one server, or the Sentinels, or some nodes of the Redis Cluster
 * @param master null unless the hosts are Sentinels
 */
public record Endpoint(
    Topology topology,
    List<HostAndPort> hosts,
    int database,
    Login login,
    @Nullable Master master,
    @Nullable Tls tls) {

  /** How Redis is run, with what that adds to a URL's scheme. */
  enum Topology {
    STANDALONE(""),
    SENTINEL("-sentinel"),
    CLUSTER("-cluster");

    final String suffix;

    Topology(String suffix) {
      this.suffix = suffix;
    }
  }

  record Login(@Nullable String user, @Nullable String password) {
    @Override
    public String toString() {
      return "a login";
    }
  }

  /** The name that the Sentinels know Redis by, and the login to ask them with. */
  record Master(String name, Login sentinelLogin) {}

  /** A Redis Cluster has only database 0. There the number goes into the keys' hash tag. */
  JedisClientConfig primaryConfig(Duration timeout) {
    return config(login, topology == Topology.CLUSTER ? 0 : database, timeout);
  }

  JedisClientConfig sentinelConfig(Duration timeout) {
    return config(requireNonNull(master).sentinelLogin(), 0, timeout);
  }

  @Override
  public String toString() {
    return "%s%s://%s/%s%s"
        .formatted(
            tls == null ? "redis" : "rediss",
            topology.suffix,
            hosts.stream().map(HostAndPort::toString).collect(joining(",")),
            database,
            master == null ? "" : "?master=" + master.name());
  }

  private JedisClientConfig config(Login as, int selected, Duration timeout) {
    var config =
        DefaultJedisClientConfig.builder()
            // Spring Boot 3.5 brings Jedis 6, so only what that version has may be used.
            .protocol(RedisProtocol.RESP2)
            .timeoutMillis((int) timeout.toMillis())
            .user(as.user())
            .password(as.password())
            .database(selected)
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED);
    if (tls != null) {
      tls.applyTo(config);
    }
    return config.build();
  }
}
