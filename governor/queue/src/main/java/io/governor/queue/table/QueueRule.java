package io.governor.queue.table;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One entry under {@code queues} in the conf.
 *
 * @param capacity the most items that the table holds, those set aside included
 * @param batch the most items that a handler gets at once
 * @param pace the limit that paces delivery, if any
 * @param attempts how often an item is tried before it is set aside
 * @param backOff the wait after the first failure; it doubles with each further one
 * @param lease how long the items of a node that has died stay out of reach
 */
public record QueueRule(
    String name,
    String database,
    long capacity,
    int batch,
    @Nullable String pace,
    int attempts,
    Duration backOff,
    Duration lease) {
  public static final int LARGEST_BATCH = 1_000;
  public static final Duration LONGEST_WAIT = Duration.ofHours(1);

  /** A queue for which nothing but its database is set. */
  public static QueueRule defaults(String name, String database) {
    return new QueueRule(
        name, database, 100_000, 20, null, 10, Duration.ofSeconds(1), Duration.ofSeconds(30));
  }

  /** How long an item rests after the given attempt, counted from 1, has failed. */
  Duration backOffAfter(int attempt) {
    Duration doubled = backOff.multipliedBy(1L << Math.min(attempt - 1, 30));
    return doubled.compareTo(LONGEST_WAIT) < 0 ? doubled : LONGEST_WAIT;
  }
}
