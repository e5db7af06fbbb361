package io.governor.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.governor.admin.LayerCards.Card;
import io.governor.testing.Ports;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an operator is told while nothing listens on the port of the conf's Redis. */
class RedisOutageTest {
  private static final String CONF =
      """
      cluster { redis = "redis://127.0.0.1:%d", nodes = 3 }
      limits.api { rate = "30/day", shared = true }
      limits.local { rate = "10/day" }
      routes = [{ match = "/api", limits = [api] }, { match = "/local", limits = [local] }]
      """;

  @AutoClose private final ManualNode node = new ManualNode(CONF.formatted(Ports.free()));

  @BeforeEach
  void loseRedis() {
    reportRedis(false);
  }

  @Test
  void outageIsAnIncidentEvenWithoutTraffic() {
    node.pass(10);
    assertThat(node.status().tone()).isEqualTo("busy");
    assertThat(node.status().layers())
        .filteredOn(Card::down)
        .extracting(Card::name, Card::bottleneck)
        .containsExactly(tuple("Redis server", true));

    reportRedis(true);
    node.pass(30);
    assertThat(node.status().tone()).isEqualTo("calm");
    assertThat(node.monitor.past().incidents()).extracting(Incident::by).containsExactly("Redis");
    assertThat(node.log)
        .containsExactly(
            "Incident from 2030-06-18T03:00:00Z to 2030-06-18T03:00:10Z: Redis is out of reach, so"
                + " this node keeps to its share of each shared limit; cluster.redis at"
                + " governor.conf:1 governs it.");
  }

  @Test
  void refusalsOfASharedLimitAreBlamedOnRedis() {
    node.send(30, "/api");
    node.pass(1);

    assertThat(node.sentence())
        .isEqualTo(
            "Redis is out of reach, so limit api is reduced to this node's share, and refuses 20 of"
                + " 30 requests a second; cluster.redis at governor.conf:1 governs it.");
  }

  @Test
  void refusalsOfALocalLimitAreStillBlamedOnItsRate() {
    node.send(30, "/local");
    node.pass(1);

    assertThat(node.sentence()).endsWith("; limits.local.rate at governor.conf:3 governs it.");
  }

  private void reportRedis(boolean connected) {
    node.redis = new Observed.Redis("redis://127.0.0.1", connected, 0, 3, 0, null);
  }
}
