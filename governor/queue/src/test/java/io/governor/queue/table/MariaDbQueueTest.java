package io.governor.queue.table;

import io.governor.testing.MariaDb;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

final class MariaDbQueueTest extends SharedQueueContract {
  @AutoClose private static MariaDb server;

  MariaDbQueueTest() {
    super(server, server.url(), server.user(), "SELECT @@SESSION.wait_timeout");
  }

  @BeforeAll
  static void start() {
    server = MariaDb.create();
  }
}
