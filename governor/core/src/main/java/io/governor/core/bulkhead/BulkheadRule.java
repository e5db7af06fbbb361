package io.governor.core.bulkhead;

import io.governor.core.conf.Block;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;

/**
 * One bulkhead as the conf gives it.
 *
 * @param size its permits, or for a pool its connections
 */
public record BulkheadRule(
    String name, Origin origin, Kind kind, int size, Waiting waiting, Mode mode) {
  /** The bulkhead of requests that name none. */
  public static final String WORKERS = "workers";

  public static final int LARGEST = 1_000_000;

  /** How a bulkhead's size is meant. */
  public enum Kind {
    /** So many requests. */
    EXACT,
    /** As many requests as keep so many connections busy. */
    POOL,
    /** Up to so many requests, or for {@code workers} the threads; fewer if more serve no more. */
    ADAPTIVE
  }

  public static BulkheadRule read(String name, Setting setting, Mode confMode) {
    Block block = setting.block("max", "queue", "wait", "mode");
    var max = block.unlessAuto("max").map(s -> s.count(1, LARGEST));
    int size = max.orElse(ThreadLimit.STOCK);
    Kind kind = max.isPresent() ? Kind.EXACT : Kind.ADAPTIVE;
    return new BulkheadRule(
        name, setting.origin(), kind, size, Waiting.read(block), confMode.unlessSetIn(block));
  }

  /** The built-in bulkhead, where the conf does not define it. */
  public static BulkheadRule workers(Origin conf, Mode mode) {
    return new BulkheadRule(WORKERS, conf, Kind.ADAPTIVE, ThreadLimit.STOCK, Waiting.AUTO, mode);
  }

  /** The bulkhead in front of a pool. */
  public static BulkheadRule forPool(
      String name, Origin origin, int connections, Waiting waiting, Mode mode) {
    return new BulkheadRule(name, origin, Kind.POOL, connections, waiting, mode);
  }
}
