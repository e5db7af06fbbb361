package io.governor.core.bulkhead;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How many may wait, and for how long. Null means {@code auto}; a written number is exact. */
public record Waiting(@Nullable Integer queue, @Nullable Duration patience) {
  public static final Waiting AUTO = new Waiting(null, null);

  /** Reads the keys {@code queue} and {@code wait}. */
  public static Waiting read(Block block) {
    return new Waiting(
        block.unlessAuto("queue").map(s -> s.count(0, BulkheadRule.LARGEST)).orElse(null),
        block.unlessAuto("wait").map(Setting::duration).orElse(null));
  }
}
