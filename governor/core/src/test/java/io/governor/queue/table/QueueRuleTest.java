package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.ConfException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class QueueRuleTest {
  @Test
  void backOffDoublesUpToAnHour() {
    QueueRule rule = Node.rule("texts", "attempts = 1000");

    assertThat(rule.backOffAfter(1)).hasSeconds(1);
    assertThat(rule.backOffAfter(12)).hasSeconds(2_048);
    assertThat(rule.backOffAfter(13)).hasHours(1);
    assertThat(rule.backOffAfter(999)).hasHours(1);
  }

  @ParameterizedTest
  @CsvSource({
    "database = mian, unknown database \"mian\"",
    "pace = vendr, unknown limit \"vendr\"",
    "capacty = 5, unknown key \"capacty\"",
    "capacity = 0, from 1 to 100000000",
    "batch = 1001, from 1 to 1000",
    "attempts = 1, from 2 to 1000",
    "back-off = 0s, from 1ms to 1h",
    "lease = 2h, from 1000ms to 1h"
  })
  void mistakeIsNamed(String setting, String message) {
    assertThatThrownBy(() -> Node.rule("texts", setting))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }
}
