package io.governor.acceptance.admin;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import org.junit.jupiter.api.Test;

class AdminPortTest {
  @Test
  void tellsThatItIsReadyAndCountsRequests() {
    try (Launcher server = Launcher.serving("")) {
      assertThat(server.admin().status("/ready")).isEqualTo(200);
      server.http().get("/");
      eventually(() -> server.metric("governor_served_total") == 1);
      assertThat(server.admin().get("/metrics").body())
          .contains("governor_bulkhead_running{", "governor_bulkhead_waiting{");
    }
  }
}
