package io.governor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitTest {
  private static final String CONF =
      """
      groups.paid { key = account, values = [ana] }
      limits {
        buyer   { key = account, rate = "2/h", for.paid.rate = "5/h" }
        paced   { rate = "20/s", burst = 5, algorithm = leaky-bucket }
        patient { key = account, rate = "1/h", wait = 90min }
        single  { key = account, concurrent = 1, wait = 1min }
        tried   { rate = "1/h", wait = 90min, mode = dry-run }
      }
      """;

  @AutoClose private static Governor governor;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    governor = Governor.load(Files.writeString(folder.resolve("governor.conf"), CONF));
  }

  @Test
  void aRefusalSaysWhyAndWhenToComeBack() {
    Limit limit = governor.limit("buyer");
    assertThat(limit.tryAcquire("Mira", 2).admitted()).isTrue();

    Decision refused = limit.tryAcquire(" mira ");
    assertThat(refused.reason()).isEqualTo("over-rate");
    assertThat(refused.retryAfter()).isBetween(Duration.ofMinutes(25), Duration.ofMinutes(30));
    assertThat(limit.tryAcquire("tobin", 3).reason()).isEqualTo("never-fits");
    assertThatThrownBy(() -> limit.tryAcquire("tobin", 0)).hasMessageContaining("at least 1");
  }

  @Test
  void aGroupHasItsOwnNumbersIfTheLimitNamesIt() {
    Limit limit = governor.limit("buyer");
    assertThat(limit.forGroup("paid").tryAcquire("ana", 5).admitted()).isTrue();
    assertThat(limit.forGroup("free").tryAcquire("ana", 5).admitted()).isFalse();
  }

  @Test
  void callersOfALeakyBucketNeverGoEarly() throws InterruptedException {
    long start = System.nanoTime();
    for (String key : new String[] {"any", "key", "will do"}) {
      assertThat(governor.limit("paced").acquire(key).admitted()).isTrue();
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(99));
  }

  @Test
  void anInterruptedWaiterIsChargedNothing() {
    Limit limit = governor.limit("patient");
    assertThat(limit.tryAcquire("bo").admitted()).isTrue();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> limit.acquire("bo")).isInstanceOf(InterruptedException.class);
    assertThat(limit.tryAcquire("bo").retryAfter()).isLessThanOrEqualTo(Duration.ofHours(1));
  }

  @Test
  void aWaiterGetsThePermitThatIsClosed() throws Exception {
    Limit limit = governor.limit("single");
    Decision holder = limit.tryAcquire("lee");
    var waiter = new FutureTask<>(() -> limit.acquire("lee"));
    var thread = new Thread(waiter);
    thread.start();
    await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);

    holder.close();
    assertThat(waiter.get().admitted()).isTrue();
    holder.close();
    assertThat(limit.tryAcquire("lee").reason()).isEqualTo("too-many-at-once");
  }

  @Test
  void aDryRunNeitherDelaysNorRefuses() throws InterruptedException {
    for (int i = 0; i < 3; i++) {
      assertThat(governor.limit("tried").acquire("").admitted()).isTrue();
    }
  }
}
