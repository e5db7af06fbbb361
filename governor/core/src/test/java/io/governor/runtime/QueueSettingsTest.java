package io.governor.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import io.governor.queue.table.QueueRule;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class QueueSettingsTest {
  @Test
  void eachKeyReplacesItsDefault() {
    assertThat(read("")).isEqualTo(QueueRule.defaults("texts", "main"));
    assertThat(
            read("capacity = 7, batch = 3, pace = vendor, attempts = 4, back-off = 2s, lease = 5s"))
        .isEqualTo(
            new QueueRule(
                "texts", "main", 7, 3, "vendor", 4, Duration.ofSeconds(2), Duration.ofSeconds(5)));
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
    assertThatThrownBy(() -> read(setting))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }

  private static QueueRule read(String settings) {
    return QueueSettings.read(
        "texts", ConfFile.parse("database = main\n" + settings), Set.of("main"), Set.of("vendor"));
  }
}
