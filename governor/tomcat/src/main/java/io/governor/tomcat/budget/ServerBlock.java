package io.governor.tomcat.budget;

import io.governor.core.conf.Block;
import io.governor.runtime.Conf;
import java.util.Set;

/** The conf's {@code server} block. */
public final class ServerBlock {
  /** The keys that a reload applies. */
  private static final Set<String> LIVE_KEYS =
      Set.of(
          "max-threads",
          "max-connections",
          "max-connections-per-address",
          "header-deadline",
          "min-rate");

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
            "max-connections-per-address",
            "max-threads",
            "users",
            "header-deadline",
            "min-rate",
            "drain-timeout",
            "access-log",
            "access-log-format",
            "connector");
  }

  /** Whether this dotted key is one of the block's that only a start reads. */
  public static boolean needsRestartFor(String key) {
    return key.startsWith("server.") && !LIVE_KEYS.contains(key.split("\\.", -1)[1]);
  }
}
