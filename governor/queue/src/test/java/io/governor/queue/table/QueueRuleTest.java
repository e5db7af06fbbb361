package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class QueueRuleTest {
  @Test
  void backOffDoublesUpToAnHour() {
    QueueRule rule = Node.rule("texts", "attempts = 1000");

    assertThat(rule.backOffAfter(1)).hasSeconds(1);
    assertThat(rule.backOffAfter(12)).hasSeconds(2_048);
    assertThat(rule.backOffAfter(13)).hasHours(1);
    assertThat(rule.backOffAfter(999)).hasHours(1);
  }
}
