package io.governor.redis;

import redis.clients.jedis.HostAndPort;

/** A Redis, or a proxy in front of one, that stays at its address. */
record Standalone(HostAndPort address) implements Locator {
  @Override
  public HostAndPort find() {
    return address;
  }

  @Override
  public String explain(String reason) {
    if (reason.matches("(?s)(MOVED|CROSSSLOT) .*|.*non local key.*")) {
      return "it is a node of a Redis Cluster, whose URL starts with redis-cluster://";
    }
    if (reason.startsWith("ERR unknown command")) {
      return "it runs no scripts; if it is a Sentinel, its URL starts with redis-sentinel://";
    }
    return reason;
  }
}
