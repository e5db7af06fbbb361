package io.governor.redis;

import io.governor.core.time.Ticker;
import redis.clients.jedis.HostAndPort;

/**
 * Finds the one server that holds Governor's keys. A session stays with the server that it was
 * opened on: Jedis's own clients for Sentinel and Cluster follow a move by sending a command again,
 * which could charge twice.
 */
sealed interface Locator extends AutoCloseable permits Standalone, Sentinels, SlotOwner {
  static Locator of(Endpoint redis, ClusterSettings settings, Ticker ticker) {
    return switch (redis.topology()) {
      case STANDALONE -> new Standalone(redis.hosts().get(0));
      case SENTINEL -> new Sentinels(redis, settings, ticker);
      case CLUSTER -> new SlotOwner(redis, settings);
    };
  }

  /** May wait a few seconds, and throws if there is no such server. For one thread at a time. */
  HostAndPort find();

  /** Throws if another server may have taken this one's place. Thread-safe, and never waits. */
  default void confirm(HostAndPort primary) {}

  /** What the name of every key starts with. */
  default String hashTag() {
    return "";
  }

  /** The reason that a session failed, with whatever would cure it. */
  default String explain(String reason) {
    return reason;
  }

  @Override
  default void close() {}
}
