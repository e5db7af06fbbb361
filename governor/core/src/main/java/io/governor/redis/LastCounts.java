package io.governor.redis;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/**
 * What this node last saw in sliding logs with long windows, to go on from when Redis is lost or
 * emptied. When it is full, it keeps the keys that come most often.
 *
 * <p>An empty Redis is told the first count that any node brings, and the higher counts of the
 * others. What a node admitted alone is added when it next asks Redis about that key. So a window
 * that holds an outage can admit too many: by what the others had admitted since a node last
 * looked, and by what a node admitted alone and has not yet told.
 */
final class LastCounts {
  private static final int MOST_KEYS = 20_000;

  /**
   * One key's count.
   *
   * @param alone whether this node's own log has taken it over
   * @param untold how much of it this node admitted alone, and has yet to tell Redis
   */
  record Count(long used, long time, double epoch, boolean alone, long untold) {
    static final Count NONE = new Count(0, 0, 0, false, 0);
  }

  private final Cache<String, Count> counts =
      Caffeine.newBuilder().maximumSize(MOST_KEYS).executor(Runnable::run).build();

  /** The count, unless a whole window has passed since. */
  Count find(String key, long windowNanos, long now) {
    Count count = counts.getIfPresent(key);
    return count == null || now - count.time() >= windowNanos ? Count.NONE : count;
  }

  void saw(String key, long used, double epoch, long now) {
    counts.put(key, new Count(used, now, epoch, false, 0));
  }

  /**
   * Gives the key's last count to the local log, once in each outage of Redis. Other threads that
   * ask for the same key wait until that is done.
   */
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
              return new Count(count.used(), count.time(), count.epoch(), true, count.untold());
            });
  }

  void admittedAlone(String key, long cost, long now) {
    counts
        .asMap()
        .merge(
            key,
            new Count(cost, now, 0, true, cost),
            (old, added) ->
                new Count(old.used() + cost, now, old.epoch(), old.alone(), old.untold() + cost));
  }

  /**
   * Offers the amount that this node admitted without Redis. Once the predicate has accepted it, it
   * is not offered again.
   */
  void tellUntold(String key, LongPredicate teller) {
    counts
        .asMap()
        .computeIfPresent(
            key,
            (same, count) ->
                count.untold() > 0 && teller.test(count.untold())
                    ? new Count(count.used(), count.time(), count.epoch(), count.alone(), 0)
                    : count);
  }
}
