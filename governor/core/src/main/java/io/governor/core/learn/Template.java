package io.governor.core.learn;

import io.governor.core.bulkhead.LaneRule;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Requests that look alike, such as {@code GET /items/{id}}, and what they need. Thread-safe. */
public final class Template {
  /** A template with this share of the requests, or of their time, gets a lane of its own. */
  private static final double BUSY_SHARE = 1.0 / 8;

  /** If fewer of its requests than this borrow, a template does not queue for the pool. */
  private static final double RARELY = 1.0 / 32;

  /** A template surges at this many times its usual rate, and a few requests that chance gives. */
  private static final int SURGE = 3;

  private static final int CHANCE_PER_SECOND = 5;

  private static final int MEMORY = 32;

  private final String match;
  private final LongAdder arrivals = new LongAdder();
  private volatile LaneRule lane = LaneRule.plain("new");
  private volatile @Nullable String pool;
  private volatile double borrowingShare;
  private int poolLead;
  private long samples;
  private double meanNanos;
  private double perSecond;
  private double usualPerSecond;
  private long seenAt;

  /** The rate at which the template last earned its own lane, or 0 if it has none. */
  private double wonAtPerSecond;

  Template(String match, long now) {
    this.match = match;
    seenAt = now;
  }

  /** The template as a route's {@code match}. */
  public String match() {
    return match;
  }

  /** Whether it stands for paths that have nothing in common but their start. */
  boolean isCatchAll() {
    return match.endsWith("/*");
  }

  public LaneRule lane() {
    return lane;
  }

  /** The pool that its requests borrow from, or null if they hardly ever do. */
  public @Nullable String pool() {
    return borrowingShare >= RARELY ? pool : null;
  }

  public synchronized double perSecond() {
    return perSecond;
  }

  public synchronized double meanMillis() {
    return meanNanos / 1e6;
  }

  public synchronized boolean hasOwnLane() {
    return wonAtPerSecond > 0;
  }

  /**
   * A request asks a pool for a connection. This counts at once: slow requests would otherwise fill
   * the pool's queue before the first of them had finished. Among pools, the majority wins.
   */
  public synchronized void borrows(String name) {
    if (poolLead == 0) {
      pool = name;
    }
    poolLead = Math.min(MEMORY, poolLead + (name.equals(pool) ? 1 : -1));
    borrowingShare = samples == 0 ? 1 : Math.max(borrowingShare, RARELY);
  }

  public synchronized void finish(long nanos, boolean borrowed) {
    double share = 1.0 / Math.min(++samples, MEMORY);
    meanNanos += (nanos - meanNanos) * share;
    borrowingShare += ((borrowed ? 1 : 0) - borrowingShare) * share;
  }

  void arrive() {
    arrivals.increment();
  }

  synchronized boolean isSeen() {
    return perSecond > 0 || samples > 0 || arrivals.sum() > 0;
  }

  synchronized boolean isIdle(long now, long nanos) {
    return now - seenAt >= nanos && arrivals.sum() == 0;
  }

  synchronized double usualPerSecond() {
    return usualPerSecond;
  }

  /** The requests that usually run at once. */
  synchronized double usualWork() {
    return usualPerSecond * meanNanos / 1e9;
  }

  /**
   * Folds the latest arrivals into a rate over about a second, and with a weight into the usual
   * one.
   */
  synchronized void endPeriod(long nanos, double usualWeight, long now) {
    long count = arrivals.sumThenReset();
    perSecond += (count * 1e9 / nanos - perSecond) * Math.min(1, nanos / 1e9);
    usualPerSecond += (count * 1e9 / nanos - usualPerSecond) * usualWeight;
    seenAt = count > 0 ? now : seenAt;
  }

  /** A lane once won is kept while its own traffic holds up, whatever else floods in. */
  synchronized void chooseLane(double allPerSecond, double allWork, boolean mayOwn, boolean calm) {
    boolean busy = usualPerSecond > BUSY_SHARE * allPerSecond || usualWork() > BUSY_SHARE * allWork;
    boolean surges = !calm && perSecond > SURGE * usualPerSecond + CHANCE_PER_SECOND;
    // A surge that moved to a new lane would hold a share in both until the old one had drained.
    if (busy && mayOwn && (hasOwnLane() || !surges)) {
      wonAtPerSecond = usualPerSecond;
    } else if (usualPerSecond < wonAtPerSecond / 4) {
      wonAtPerSecond = 0;
    }

    String name = hasOwnLane() ? match : sharedLane(surges ? "surging" : "other");
    if (!name.equals(lane.name())) {
      lane = LaneRule.plain(name);
    }
  }

  private String sharedLane(String kind) {
    if (samples == 0) {
      return "new";
    }
    for (int millis = 4; millis < 1024; millis *= 4) {
      if (meanMillis() < millis) {
        return kind + ", under " + millis + " ms";
      }
    }
    return kind + ", slow";
  }
}
