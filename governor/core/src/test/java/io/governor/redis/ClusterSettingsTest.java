package io.governor.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.Block;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import io.governor.core.policy.Policy;
import io.governor.core.policy.PolicyReader;
import io.governor.redis.Endpoint.Login;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.HostAndPort;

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
    assertThat(settings.redis().login()).isEqualTo(new Login("app", "hunter2@+"));
    assertThat(settings.toString()).contains("rediss://my_redis:6379/4").doesNotContain("hunter2");
    assertThat(read("redis = \"redis://[::1]:7000\", nodes = 1").redis().hosts())
        .containsExactly(new HostAndPort("[::1]", 7000));
  }

  @Test
  void sentinelsHaveTheirOwnPortAndLogin() {
    String url =
        "REDISS-Sentinel://:hunter2@a, b:5000/2?master=my%20shop&sentinel-password=hunter2%26";
    Endpoint redis = read("nodes = 3, redis = \"" + url + "\"").redis();
    assertThat(redis.master())
        .isEqualTo(new Endpoint.Master("my shop", new Login(null, "hunter2&")));
    assertThat(redis).hasToString("rediss-sentinel://a:26379,b:5000/2?master=my shop");
    assertThat(redis.master().toString()).doesNotContain("hunter2");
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
          nodes = 2, redis = "redis://:hunter2%zz@localhost" | percent-encode
          nodes = 2, redis = "redis://:hunter2@a,b" | several hosts need redis-sentinel://
          nodes = 2, redis = "redis://a?password=hunter2" | only a redis-sentinel:// URL
          nodes = 2, redis = "redis-cluster://a,,b" | expected redis-cluster://
          nodes = 2, redis = "redis-sentinel://:hunter2@a,b,c" | ?master=NAME
          nodes = 2, redis = "redis-sentinel://:hunter2@a,b,c#shop" | ?master=NAME
          nodes = 2, redis = "redis-sentinel://a,b,A:26379?master=m" | listed twice
          nodes = 2, redis = "redis-sentinel://a?master=m&sentinel-password=x&hunter2" | each once
          nodes = 2, redis = "redis-sentinel://a?master=m&master=n" | each once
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
        Stream.concat(PolicyReader.KEYS.stream(), Stream.of("cluster")).toArray(String[]::new);
    Block top = ConfFile.parse(conf).block(keys);
    Policy policy = PolicyReader.read(top, Map.of(), false);
    assertThatThrownBy(() -> ClusterSettings.read(top, policy))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }
}
