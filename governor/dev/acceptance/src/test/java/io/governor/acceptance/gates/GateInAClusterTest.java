package io.governor.acceptance.gates;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.testing.Redis;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateInAClusterTest {
  private static final String CONF =
      """
      secret = "3f9a1c07e2b84d56a0c9e71b5d3f8a24"
      cluster { redis = "%s", nodes = 2, timeout = 5s }
      gates.sale.captcha = off
      routes = [{ match = "POST /order", gate = sale }]
      """;

  @Test
  void passIsGoodOnceOnAnyNodeAndNowhereWithoutRedis() throws IOException {
    try (Redis redis = Redis.create();
        Launcher first = Launcher.serving(CONF.formatted(redis.url()));
        Launcher second = Launcher.serving(CONF.formatted(redis.url()))) {
      List<Http> nodes = List.of(first.http(), second.http());
      assertThat(second.http().post(passFrom(first), "").statusCode()).isEqualTo(200);

      String path = passFrom(first) + "?tag=order";
      var sent =
          IntStream.range(0, 20).mapToObj(i -> nodes.get(i % 2).begin("POST", path, "")).toList();

      assertThat(sent)
          .map(response -> response.join().statusCode())
          .containsOnlyOnce(200)
          .containsOnly(200, 403);
      assertThat(nodes)
          .map(node -> node.get("/?count=order").body())
          .containsExactlyInAnyOrder("0", "1");

      String unused = passFrom(first);
      redis.stop();
      assertThat(first.http().post(unused, "").statusCode()).isEqualTo(503);
    }
  }

  private static String passFrom(Launcher node) throws IOException {
    return (String)
        JSON.std.mapFrom(node.http().post("/.governor/gates/sale", "").body()).get("path");
  }
}
