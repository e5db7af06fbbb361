package io.governor.tomcat.connection;

import static io.governor.tomcat.connection.DeferredRegistrations.LONGEST_DELAY_NANOS;
import static io.governor.tomcat.connection.DeferredRegistrations.REST_NANOS;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.time.ManualTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DeferredRegistrationsTest {
  private final ManualTime time = new ManualTime();
  private final DeferredRegistrations registrations = new DeferredRegistrations(time);
  private int registered;

  @Test
  void inASurgeEachConnectionGoesBackWithTheNextRequest() {
    for (int refused = 0; refused < 200; refused++) {
      registrations.defer(() -> registered++);
      assertThat(registered).isEqualTo(refused);
      time.advance(Duration.ofNanos(100_000));
      registrations.runAll();
    }

    assertThat(registered).isEqualTo(200);
  }

  @Test
  void clientThatWaitsForEachAnswerIsHeldUpOnceASecond() {
    registrations.defer(() -> registered++);
    time.advance(Duration.ofNanos(LONGEST_DELAY_NANOS));
    assertThat(registered).isEqualTo(1);

    registrations.defer(() -> registered++);
    assertThat(registered).isEqualTo(2);

    time.advance(Duration.ofNanos(REST_NANOS));
    registrations.defer(() -> registered++);
    assertThat(registered).isEqualTo(2);
  }
}
