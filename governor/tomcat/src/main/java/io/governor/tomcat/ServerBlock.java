package io.governor.tomcat;

import io.governor.core.conf.Block;
import io.governor.runtime.Conf;
import java.util.Set;

/** The conf's {@code server} block. */
public final class ServerBlock {
  /** The keys that a reload applies. */
  static final Set<String> LIVE_KEYS = Set.of("server.max-threads", "server.max-connections");

  private ServerBlock() {}

  public static Block of(Conf conf) {
    return conf.top()
        .section("server")
        .block(
            "port",
            "address",
            "tls",
            "accept-count",
            "max-connections",
            "max-threads",
            "access-log",
            "connector");
  }
}
