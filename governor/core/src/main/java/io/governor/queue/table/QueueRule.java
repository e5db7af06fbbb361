package io.governor.queue.table;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import java.time.Duration;
import java.util.Set;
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
  static final int LARGEST_BATCH = 1_000;
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  /** Reads a queue, which may refer to the given databases and limits. */
  public static QueueRule read(
      String name, Setting setting, Set<String> databases, Set<String> limits) {
    Block block =
        setting.block("database", "capacity", "batch", "pace", "attempts", "back-off", "lease");
    return new QueueRule(
        name,
        oneOf(block.require("database"), "database", databases),
        block.find("capacity").map(s -> s.number(1, 100_000_000)).orElse(100_000L),
        block.find("batch").map(s -> s.count(1, LARGEST_BATCH)).orElse(20),
        block.find("pace").map(s -> oneOf(s, "limit", limits)).orElse(null),
        // The first attempt is shared with a batch, so only a second shows which item is at fault.
        block.find("attempts").map(s -> s.count(2, 1_000)).orElse(10),
        block.find("back-off").map(s -> atLeast(s, 1)).orElse(Duration.ofSeconds(1)),
        block.find("lease").map(s -> atLeast(s, 1_000)).orElse(Duration.ofSeconds(30)));
  }

  /** How long an item rests after the given attempt, counted from 1, has failed. */
  Duration backOffAfter(int attempt) {
    Duration doubled = backOff.multipliedBy(1L << Math.min(attempt - 1, 30));
    return doubled.compareTo(LONGEST_WAIT) < 0 ? doubled : LONGEST_WAIT;
  }

  private static String oneOf(Setting setting, String kind, Set<String> names) {
    return setting.reference(kind, names.stream().collect(toMap(identity(), identity())));
  }

  private static Duration atLeast(Setting setting, long leastMillis) {
    Duration duration = setting.duration();
    if (duration.compareTo(LONGEST_WAIT) > 0 || duration.toMillis() < leastMillis) {
      throw setting.mistake(
          "expected from %dms to 1h, found %s".formatted(leastMillis, setting.text()));
    }
    return duration;
  }
}
