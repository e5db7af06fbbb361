package io.governor.core.conf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "100/s, 100, PT1S",
    "100/sec, 100, PT1S",
    "100 per second, 100, PT1S",
    "100\u00a0Per\u00a0Second, 100, PT1S",
    "' 100 / S ', 100, PT1S",
    "12r/s, 12, PT1S",
    "30r/m, 30, PT1M",
    "100/m, 100, PT1M",
    "100/M, 100, PT1M",
    "60 requests per minute, 60, PT1M",
    "60 req/min, 60, PT1M",
    "5/10s, 5, PT10S",
    "5 per 10 minutes, 5, PT10M",
    "1/500ms, 1, PT0.5S",
    "7.0/1.5h, 7, PT1H30M",
    "1000/Hour, 1000, PT1H",
    "9/day, 9, P1D",
  })
  void rateMeansWhatItSays(String text, long count, Duration period) {
    assertThat(Rate.parse(text)).isEqualTo(new Rate(count, period));
  }

  @ParameterizedTest
  @CsvSource({
    "100, is not a rate",
    "'1,000/s', is not a rate",
    "1e9/s, is not a rate",
    "0/s, above zero",
    "0.5/s, needs a whole count",
    "1/month, is not a unit of time",
    "1/400days, is longer than 366day",
    "1000000001/s, is too large",
    "99999999999999999999999/day, is too large",
  })
  void unusableRateIsRefusedWithTheReason(String text, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rate.parse(text))
        .withMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "0, PT0S",
    "500MS, PT0.5S",
    "1.5 Minutes, PT1M30S",
    "2m, PT2M",
    "2 hrs, PT2H",
    "1d, P1D"
  })
  void durationTakesTheSameUnits(String text, Duration duration) {
    assertThat(Units.duration(text)).isEqualTo(duration);
  }

  @Test
  void valuesNeedNoQuotesAndTakeAnyCase() {
    Block block =
        ConfFile.parse("a = 100/s, b = 1.5 min, c = ON, e = 007, f = AUTO")
            .block("a", "b", "c", "e", "f");
    assertThat(block.require("a").rate()).hasToString("100/s");
    assertThat(block.require("b").duration()).hasSeconds(90);
    assertThat(block.flag("c")).isTrue();
    assertThat(block.require("e").text()).isEqualTo("007");
    assertThat(block.unlessAuto("f")).isEmpty();
  }
}
