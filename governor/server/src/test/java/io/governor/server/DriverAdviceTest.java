package io.governor.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.pool.Drivers;
import org.junit.jupiter.api.Test;

class DriverAdviceTest {
  @Test
  void jarIsAskedForOnlyIfTheLauncherLacksTheDriver() {
    assertThat(Drivers.adviceOn("jdbc:postgresql://127.0.0.1:5432?password=x"))
        .contains("malformed")
        .doesNotContain("--lib");
    assertThat(Drivers.adviceOn("jdbc:nosuch://127.0.0.1/shop")).contains("--lib");
  }
}
