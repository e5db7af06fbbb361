package io.governor.acceptance.cache;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class LauncherCacheTest extends CachePromises {
  @AutoClose private static Launcher launcher;

  @BeforeAll
  static void start() {
    launcher =
        new Launcher().app("/", application()).start(CONF + "server.connector.compression = on");
  }

  @Override
  Http http() {
    return launcher.http();
  }

  @Override
  int crowd() {
    return 1000;
  }
}
