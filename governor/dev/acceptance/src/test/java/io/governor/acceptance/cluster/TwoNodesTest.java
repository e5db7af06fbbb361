package io.governor.acceptance.cluster;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.testing.Redis;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two launchers that share a Redis, which they reach over TLS and with a password. */
class TwoNodesTest {
  private static final String CONF =
      """
      cluster { redis = "%s", trust = "%s", nodes = 2, timeout = 5s }
      secret = "0123456789abcdefghijklmnopqrstuv"
      clients { trusted-proxies = ["127.0.0.1"], account = "header:X-User" }
      gates.sale { captcha = off }
      limits {
        rate   { key = account, rate = "1/day", burst = 10, shared = true }
        edited { key = account, rate = "1/day", burst = %d, shared = true }
        single { key = account, concurrent = 1, shared = true }
      }
      routes = [
        { match = "POST /order", gate = sale }, { match = "/rate", limits = [rate] }
        { match = "/edited", limits = [edited] }, { match = "/single", limits = [single] }
      ]
      """;

  @AutoClose private static Redis redis;
  @AutoClose private static Launcher one;
  @AutoClose private static Launcher two;

  @BeforeAll
  static void start() {
    redis = Redis.create("p@ss word", /* tls= */ true);
    one = Launcher.serving(conf(100));
    two = Launcher.serving(conf(100));
    awaitConnected(1);
  }

  @Test
  void aBurstIsSpentOnceOverBothNodes() {
    List<Integer> statuses = onBothAtOnce(40, "/rate", "ana");
    assertThat(statuses).containsOnly(200, 429);
    assertThat(Collections.frequency(statuses, 200)).isEqualTo(10);
  }

  @Test
  void aRequestRunningOnOneNodeHoldsItsPermitOnTheOther() {
    var running = one.http().begin("GET", "/single?hold=permit", "", "X-User", "bo");
    eventually(() -> one.http().get("/?count=permit").body().equals("1"));
    assertThat(two.http().status("/single", "X-User", "bo")).isEqualTo(429);

    one.http().get("/?release=permit");
    running.join();
    eventually(() -> two.http().status("/single", "X-User", "bo") == 200);
  }

  @Test
  void anEditAppliesToWhatRedisHasCounted() {
    assertThat(onBothAtOnce(20, "/edited", "mira")).containsOnly(200);
    one.save(conf(25));
    two.save(conf(25));
    eventually(
        () -> one.metric("governor_conf_version") + two.metric("governor_conf_version") == 4);
    assertThat(Collections.frequency(onBothAtOnce(20, "/edited", "mira"), 200)).isEqualTo(5);
  }

  @Test
  void aPathUsedTwentyTimesAtOnceOverBothNodesReachesOneApplicationOnce() throws IOException {
    String path = pass("mira") + "?tag=race";
    assertThat(two.http().post(path, "", "X-User", "tobin").statusCode()).isEqualTo(403);

    assertThat(onBothAtOnce(20, path, "mira")).containsOnlyOnce(200).containsOnly(200, 403);
    assertThat(List.of(one.http(), two.http()))
        .map(http -> http.get("/?count=race").body())
        .containsExactlyInAnyOrder("0", "1");
  }

  @Test
  void withoutRedisLimitsAreHalvedAndGatesShutAndAfterwardsAnOldPassIsRefused() throws IOException {
    String path = pass("lee");
    assertThat(order(one.http(), path).statusCode()).isEqualTo(200);
    redis.kill();
    try {
      awaitConnected(0);
      HttpResponse<String> shut = order(two.http(), path);
      assertThat(shut.statusCode()).isEqualTo(503);
      assertThat(shut.headers().firstValue("Retry-After")).isPresent();
      assertThat(IntStream.range(0, 9).map(i -> one.http().status("/rate", "X-User", "lee")))
          .containsExactly(200, 200, 200, 200, 200, 429, 429, 429, 429);
    } finally {
      redis.start();
      awaitConnected(1);
    }
    assertThat(order(two.http(), path).statusCode()).isEqualTo(403);
    assertThat(order(two.http(), pass("lee")).statusCode()).isEqualTo(200);
    assertThat(one.process().output() + one.admin().get("/status").body())
        .contains("rediss://127.0.0.1")
        .doesNotContain("p@ss", "p%40ss");
  }

  private static String conf(int burst) {
    return CONF.formatted(redis.url(), redis.certificate().file(), burst);
  }

  private static void awaitConnected(int value) {
    eventually(() -> one.metric("governor_redis_connected") == value);
    eventually(() -> two.metric("governor_redis_connected") == value);
  }

  private static String pass(String account) throws IOException {
    String body = one.http().post("/.governor/gates/sale", "", "X-User", account).body();
    return (String) JSON.std.mapFrom(body).get("path");
  }

  private static HttpResponse<String> order(Http http, String path) {
    return http.post(path, "", "X-User", "lee");
  }

  private static List<Integer> onBothAtOnce(int requests, String target, String account) {
    var sent =
        IntStream.range(0, requests)
            .mapToObj(i -> (i % 2 == 0 ? one : two).http())
            .map(http -> http.begin("POST", target, "", "X-User", account))
            .toList();
    return sent.stream().map(response -> response.join().statusCode()).toList();
  }
}
