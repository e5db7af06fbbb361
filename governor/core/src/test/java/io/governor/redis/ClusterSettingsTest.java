package io.governor.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.Block;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import io.governor.core.policy.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterSettingsTest {
  private static ClusterSettings read(String conf) {
    return ClusterSettings.read(ConfFile.parse(conf));
  }

  @Test
  void anEmptyBlockIsOneNodeWithoutRedis() {
    assertThat(read("")).isEqualTo(new ClusterSettings(null, 1, Duration.ofMillis(100), 1));
  }

  @Test
  void aUrlIsReadWholeAndShownWithoutItsLogin() {
    ClusterSettings settings = read("redis = \"rediss://app:hunter2%40+@my_redis/4\", nodes = 3");
    assertThat(settings.redis())
        .isEqualTo(new Endpoint(true, "my_redis", 6379, 4, "app", "hunter2@+", List.of()));
    assertThat(settings.toString()).contains("rediss://my_redis:6379/4").doesNotContain("hunter2");
    assertThat(read("redis = \"redis://[::1]:7000\", nodes = 1").redis().port()).isEqualTo(7000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis = "redis://:hunter2@localhost" | needs "nodes"
          nodes = 2, redis = "http://:hunter2@localhost" | redis: expected redis://
          nodes = 2, redis = "redis://:hunter2 x@localhost" | percent-encode
          nodes = 2, redis = "redis://:hunter2/x@localhost" | percent-encode
          nodes = 2, redis = "localhost:6379" | redis: expected redis://
          nodes = 2, redis = "redis://localhost:99999" | a port is
          nodes = 2, redis = "redis://localhost", trust = ca.pem | trust: has no meaning
          nodes = 2, redis = "rediss://localhost", trust = pom.xml | holds no certificate
          nodes = 0 | nodes:
          timeout = 0 | timeout: expected 1ms to 5s
          connections = 65 | connections:
          """)
  void aMistakeNamesItsSettingAndNotThePassword(String conf, String message) {
    assertThatThrownBy(() -> read(conf))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          limits.api { rate = "1/s", shared = true } | limits.api: shared = true needs cluster.redis
          gates.sale {}, routes = [{ match = "/", gate = sale }], cluster { nodes = 2, redis = "redis://localhost" } | need a "secret"
          gates.sale {}, routes = [{ match = "/", gate = sale }], cluster.nodes = 2, secret = 0123456789abcdefghijklmnopqrstuv | need cluster.redis
          """)
  void aConfThatWouldSilentlyCountOnEachNodeIsAMistake(String conf, String message) {
    String[] keys =
        Stream.concat(Policy.KEYS.stream(), Stream.of("cluster")).toArray(String[]::new);
    Block top = ConfFile.parse(conf).block(keys);
    Policy policy = Policy.read(top, Map.of(), false);
    assertThatThrownBy(() -> ClusterSettings.read(top, policy))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }
}
