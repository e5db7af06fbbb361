package io.governor.tomcat.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.tomcat.budget.MinDataRate;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataRateBalanceTest {
  private static final int NEVER = 3600;

  @ParameterizedTest(name = "floor {0}: {1} bytes at once and then {2} a second last {3} s")
  @CsvSource({
    "500, 0, 0, 5",
    "500, 0, 250, 10",
    "500, 0, 500, " + NEVER,
    "500, 1000, 0, 7",
    "500, 9000000000000000000, 0, 15",
    "0, 0, 0, " + NEVER
  })
  void clientLastsAsLongAsItsBytesPayFor(int minRate, long first, long rate, int seconds) {
    var balance = new DataRateBalance(new MinDataRate(minRate, Duration.ofSeconds(5), true), 0);
    balance.note(first, 0);

    int lasted = 0;
    for (; lasted < NEVER; lasted++) {
      balance.note(first + rate * (lasted + 1), 1_000_000_000);
      if (balance.isSpent()) {
        break;
      }
    }

    assertThat(lasted).isEqualTo(seconds);
  }
}
