package io.governor.runtime;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.queue.table.QueueRule;
import java.time.Duration;
import java.util.Set;

/** Reads one entry under {@code queues}. The queues themselves know nothing of a conf. */
final class QueueSettings {
  private QueueSettings() {}

  /** Reads a queue, which may refer to the given databases and limits. */
  static QueueRule read(String name, Setting setting, Set<String> databases, Set<String> limits) {
    Block block =
        setting.block("database", "capacity", "batch", "pace", "attempts", "back-off", "lease");
    var usual = QueueRule.defaults(name, oneOf(block.require("database"), "database", databases));
    return new QueueRule(
        name,
        usual.database(),
        block.find("capacity").map(s -> s.number(1, 100_000_000)).orElse(usual.capacity()),
        block.find("batch").map(s -> s.count(1, QueueRule.LARGEST_BATCH)).orElse(usual.batch()),
        block.find("pace").map(s -> oneOf(s, "limit", limits)).orElse(null),
        // The first attempt is shared with a batch, so only a second shows which item is at fault.
        block.find("attempts").map(s -> s.count(2, 1_000)).orElse(usual.attempts()),
        block.find("back-off").map(s -> atLeast(s, 1)).orElse(usual.backOff()),
        block.find("lease").map(s -> atLeast(s, 1_000)).orElse(usual.lease()));
  }

  private static String oneOf(Setting setting, String kind, Set<String> names) {
    return setting.reference(kind, names.stream().collect(toMap(identity(), identity())));
  }

  private static Duration atLeast(Setting setting, long leastMillis) {
    Duration duration = setting.duration();
    if (duration.compareTo(QueueRule.LONGEST_WAIT) > 0 || duration.toMillis() < leastMillis) {
      throw setting.mistake(
          "expected from %dms to 1h, found %s".formatted(leastMillis, setting.text()));
    }
    return duration;
  }
}
