package io.governor.core.bulkhead;

import io.governor.core.conf.Block;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;

/**
 * One bulkhead as the conf gives it.
 *
 * @param size its permits, or for a pool its connections
 * @param mostRunning the most requests that it ever lets run at once, which is its share of threads
 */
public record BulkheadRule(
    String name, Origin origin, Kind kind, int size, int mostRunning, Waiting waiting, Mode mode) {
  /** The bulkhead of requests that name none. */
  public static final String WORKERS = "workers";

  /** Stock Tomcat's threads: what it runs at once, a bulkhead left on auto runs as well. */
  private static final int STOCK_THREADS = 200;

  public static final int LARGEST = 1_000_000;

  /** How a bulkhead's size is meant. */
  public enum Kind {
    /** So many requests. */
    EXACT,
    /** As many requests as keep so many connections busy. */
    POOL,
    /** Up to so many requests; in overload, each lane as many as it can use. */
    ADAPTIVE
  }

  public static BulkheadRule read(String name, Setting setting, Mode confMode) {
    Block block = setting.block("max", "queue", "wait", "mode");
    var max = block.unlessAuto("max").map(s -> s.count(1, LARGEST));
    int size = max.orElse(STOCK_THREADS);
    Kind kind = max.isPresent() ? Kind.EXACT : Kind.ADAPTIVE;
    return new BulkheadRule(
        name, setting.origin(), kind, size, size, Waiting.read(block), confMode.unlessSetIn(block));
  }

  /** The built-in bulkhead, where the conf does not define it. */
  public static BulkheadRule workers(Origin conf, Mode mode) {
    return new BulkheadRule(
        WORKERS, conf, Kind.ADAPTIVE, STOCK_THREADS, STOCK_THREADS, Waiting.AUTO, mode);
  }

  /** The bulkhead in front of a pool. Requests spend time outside the database, so it has room. */
  public static BulkheadRule forPool(
      String name, Origin origin, int connections, Waiting waiting, Mode mode) {
    int mostRunning = Math.max(STOCK_THREADS, 2 * connections);
    return new BulkheadRule(name, origin, Kind.POOL, connections, mostRunning, waiting, mode);
  }

  /** This rule with another share of the threads. */
  public BulkheadRule runningAtMost(int threads) {
    int newSize = kind == Kind.ADAPTIVE ? threads : size;
    return new BulkheadRule(name, origin, kind, newSize, threads, waiting, mode);
  }
}
