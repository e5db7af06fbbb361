package io.governor.tomcat.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.tomcat.budget.MinDataRate;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadProgressTest {
  private static final long SECOND = 1_000_000_000;
  private static final long IN_SERVERS_KERNEL = 2_500_000;
  private static final int NEVER = 3600;

  private final ReadProgress reader =
      new ReadProgress(new MinDataRate(500, Duration.ofSeconds(5), true));

  @ParameterizedTest(name = "a window of {0} bytes, read at {1} a second, lasts {2} s")
  @CsvSource({
    "4000, 0, 9",
    "8000, 0, 16",
    "128000, 0, 256",
    "128000, 400, 256",
    "128000, 500, " + NEVER,
    "1460, 250, 14",
    "1460, 600, " + NEVER
  })
  void readerIsSlowOnlyIfItCannotHaveKeptTheFloor(long window, long rate, int seconds) {
    int lasted = 0;
    for (; lasted < NEVER; lasted++) {
      long delivered = window * (1 + rate * (lasted + 1) / window);
      reader.note(IN_SERVERS_KERNEL + delivered, SECOND);
      if (reader.isSlow(() -> IN_SERVERS_KERNEL)) {
        break;
      }
    }

    assertThat(lasted).isEqualTo(seconds);
  }

  @Test
  void kernelIsNotAskedAgainWhileItsLastAnswerPaysForTheWait() {
    int[] asked = {0};
    for (int second = 0; second < 200; second++) {
      reader.note(128_000, SECOND);
      assertThat(reader.isSlow(() -> asked[0]++)).isFalse();
    }

    assertThat(reader.looksSlow()).isTrue();
    assertThat(asked[0]).isEqualTo(1);
  }
}
