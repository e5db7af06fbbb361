package io.governor.core.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.ConfException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitRuleTest {
  private static LimitRule rule(String settings) {
    String groups = "groups.paid { key = account, values = [ana] }\n";
    return Limits.rules(groups + "limits.api { " + settings + " }").get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rate = "12/s", key = address | 12/s token-bucket, burst 12, by address
          concurrent = 3, wait = 2s, mode = dry-run | 3 at once, wait 2s, for everyone together, dry run
          rate = "5/min", algorithm = sliding-log, shared = true | 5/min sliding-log, for everyone together, shared
          rate = "12/s", burst = 120, algorithm = leaky-bucket | 12/s leaky-bucket, burst 120, wait 10s,
          rate = "12/s", burst = 120, wait = 1s, algorithm = leaky-bucket | 12/s leaky-bucket, burst 120, wait 1s,
          rate = "12/s", wait = 3s, algorithm = leaky-bucket | 12/s leaky-bucket, burst 36, wait 3s,
          rate = "12/s", burst = 0, algorithm = leaky-bucket | 12/s leaky-bucket, burst 0, for
          rate = "1/s", burst = 2, concurrent = 4, for.paid.rate = "9/s" | for paid: 9/s token-bucket, burst 9, 4 at once
          rate = "1/s", burst = 2, for.paid.concurrent = 8 | for paid: 1/s token-bucket, burst 2, 8 at once
          """)
  void aRuleIsDescribedWithTheNumbersThatItImplies(String settings, String description) {
    assertThat(rule(settings).describe()).contains(description);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          key = address | limits.api: needs a "rate"
          rate = "-1/s" | limits.api.rate:
          rate = NaN | limits.api.rate:
          rate = "5/0s" | limits.api.rate:
          rate = "99999999999999999999/s" | limits.api.rate:
          rate = "1/s", burst = 0 | limits.api.burst:
          rate = "1/s", burst = 5, algorithm = fixed-window | limits.api.burst: fixed-window has no burst
          concurrent = 1, burst = 5 | limits.api.burst: has no meaning
          concurrent = 1, algorithm = sliding-log | limits.api.algorithm: has no meaning
          concurrent = 0 | limits.api.concurrent:
          rate = "1/s", for.pad.rate = "2/s" | did you mean "paid"
          rate = "1/s", for.paid.key = address | unknown key "key"
          """)
  void aMistakeNamesItsSetting(String settings, String message) {
    assertThatThrownBy(() -> rule(settings))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aPolicyIsScaledToWholeSeconds() {
    assertThat(rule("rate = \"5/100ms\"").quota().policyItems()).isEqualTo("\"api\";q=50;w=1");
  }
}
