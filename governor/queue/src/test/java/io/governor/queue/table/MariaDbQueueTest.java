package io.governor.queue.table;

import io.governor.testing.LocalServer;
import io.governor.testing.MariaDb;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

final class MariaDbQueueTest extends SharedQueueContract {
  @AutoClose private static MariaDb server;

  @BeforeAll
  static void start() {
    server = MariaDb.create();
  }

  @Override
  LocalServer server() {
    return server;
  }

  @Override
  String url() {
    return server.url() + "?user=" + server.user();
  }

  @Override
  String patienceQuery() {
    return "SELECT @@SESSION.wait_timeout";
  }
}
