package io.governor.redis;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.LongConsumer;

/**
 * What this node last saw in sliding logs with long windows, to go on from when Redis is lost or
 * emptied. When it is full, it keeps the keys that come most often.
 */
final class LastCounts {
  private static final int MOST_KEYS = 20_000;

  /**
   * One key's count.
   *
   * @param alone whether this node's own log has taken it over
   */
  record Count(long used, long time, double epoch, boolean alone) {
    static final Count NONE = new Count(0, 0, 0, false);
  }

  private final Cache<String, Count> counts =
      Caffeine.newBuilder().maximumSize(MOST_KEYS).executor(Runnable::run).build();

  /** The count, unless a whole window has passed since. */
  Count find(String key, long windowNanos, long now) {
    Count count = counts.getIfPresent(key);
    return count == null || now - count.time() >= windowNanos ? Count.NONE : count;
  }

  void saw(String key, long used, double epoch, long now) {
    counts.put(key, new Count(used, now, epoch, false));
  }

  /** Passes the count on, once for each time that Redis is lost. Other threads wait for that. */
  void handOver(String key, long windowNanos, long now, LongConsumer taker) {
    counts
        .asMap()
        .computeIfPresent(
            key,
            (same, count) -> {
              if (now - count.time() >= windowNanos) {
                return null;
              }
              if (!count.alone()) {
                taker.accept(count.used());
              }
              return new Count(count.used(), count.time(), count.epoch(), true);
            });
  }

  void admittedAlone(String key, long cost, long now) {
    counts
        .asMap()
        .merge(
            key,
            new Count(cost, now, 0, true),
            (old, added) -> new Count(old.used() + cost, now, old.epoch(), old.alone()));
  }
}
