package io.governor.queue.table;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

final class H2QueueTest extends QueueContract {
  @TempDir Path folder;

  /** So long a write delay loses every commit in a kill, unless the queue has flushed it. */
  @Override
  String url() {
    return "jdbc:h2:" + folder.resolve("queues") + ";WRITE_DELAY=600000";
  }
}
