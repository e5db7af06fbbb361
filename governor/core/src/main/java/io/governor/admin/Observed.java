package io.governor.admin;

import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The running system, as it is now. Any thread may ask, and no answer waits for the network. */
public interface Observed {
  /** A durable queue, over all nodes. */
  record Queue(String name, long depth, double oldestSeconds, long setAside) {}

  /**
   * The state of this node's connection to Redis.
   *
   * @param url without its login
   * @param decidedAlone the decisions made on this node's share while Redis was out of reach
   */
  record Redis(
      String url,
      boolean connected,
      int nodesHeard,
      int nodes,
      long decidedAlone,
      @Nullable String lastError) {}

  Enforcement enforcement();

  /** The conf in force. Only its keys and their lines may be shown: values can be secrets. */
  Setting conf();

  ConfStatus confStatus();

  /** The server's own layers, which lie ahead of Governor's. */
  List<Gauge> gauges();

  /** Whether every application has started, and none is draining. */
  boolean isReady();

  List<Queue> queues();

  Optional<Redis> redis();
}
