package io.governor.queue.table;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

final class SqliteQueueTest extends QueueContract {
  @TempDir Path folder;

  @Override
  String url() {
    return "jdbc:sqlite:" + folder.resolve("queues.db") + "?journal_mode=WAL&busy_timeout=30000";
  }
}
