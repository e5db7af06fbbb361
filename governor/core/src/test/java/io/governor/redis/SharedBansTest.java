package io.governor.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Clients;
import io.governor.core.conf.ConfFile;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal;
import io.governor.core.limit.Bans;
import io.governor.core.limit.Limiter;
import io.governor.testing.Redis;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SharedBansTest {
  private static final String LIMIT =
      "key = address, rate = \"1/day\", ban { after = \"4/min\", for = 1h }";
  private static final Clients CLIENTS = Clients.read(ConfFile.parse(""));
  private static final PlainRequest REQUEST = PlainRequest.of("GET", "/");

  @AutoClose private final Redis server = Redis.create();

  @Test
  void refusalsOnAllNodesAddUpToABanOnAllAndOnOneThatJoinsLater() {
    try (var cluster = new ManualCluster(server)) {
      Bans one = cluster.start(3).limit(LIMIT).bans();
      Bans other = cluster.start(3).limit(LIMIT).bans();
      offend("192.0.2.1", one, other, one, other);
      offend("192.0.2.2", one, one, one, one);
      offend("192.0.2.3", one, other, one);
      cluster.advance(Duration.ofMinutes(10));
      Bans late = cluster.start(3).limit(LIMIT).bans();
      cluster.advance(Duration.ZERO);

      for (Bans node : List.of(one, other, late)) {
        assertThat(check(node, "192.0.2.1").retryAfterSeconds()).isEqualTo(3000);
        assertThat(check(node, "192.0.2.2")).isNotNull();
        assertThat(check(node, "192.0.2.3")).isNull();
        assertThat(node.inForce()).map(Bans.Shown::whom).containsOnly("192.0.2.1", "192.0.2.2");
      }
      assertThat(cluster.redis().pttl("governor:1:bans:api")).isPositive();

      cluster.empty();
      offend("192.0.2.4", one, one, one, one);
      cluster.advance(Duration.ofMinutes(50));
      assertThat(check(late, "192.0.2.1")).isNull();
      assertThat(check(late, "192.0.2.4")).isNotNull();
    }
  }

  @Test
  void banThatAShorterLengthEndedComesBackOnNoNode() {
    try (var cluster = new ManualCluster(server)) {
      var node = cluster.start(3);
      Bans one = node.limit(LIMIT).bans();
      offend("192.0.2.1", one, one, one, one);
      cluster.advance(Duration.ofSeconds(5));
      assertThat(check(one, "192.0.2.1")).isNotNull();

      node.limit(LIMIT.replace("1h", "1s"));
      Bans restored = node.limit(LIMIT).bans();
      node.flush();
      Bans late = cluster.start(3).limit(LIMIT).bans();
      cluster.advance(Duration.ZERO);

      assertThat(check(restored, "192.0.2.1")).isNull();
      assertThat(check(late, "192.0.2.1")).isNull();
    }
  }

  @Test
  void liftedBanComesBackOnNoNodeUntilTheNextOffence() {
    try (var cluster = new ManualCluster(server)) {
      var node = cluster.start(3);
      Limiter one = node.limit(LIMIT);
      Bans other = cluster.start(3).limit(LIMIT).bans();
      offend("192.0.2.1", one.bans(), one.bans(), one.bans(), one.bans());
      offend("192.0.2.2", one.bans(), one.bans(), one.bans(), one.bans());
      node.flush();
      cluster.advance(Duration.ofSeconds(5));

      one.liftBans(Clients.read(ConfFile.parse("unlimited = \"192.0.2.1\"")));
      node.flush();
      Bans late = cluster.start(3).limit(LIMIT).bans();
      cluster.advance(Duration.ofSeconds(5));
      for (Bans bans : List.of(one.bans(), other, late)) {
        assertThat(check(bans, "192.0.2.1")).isNull();
        assertThat(check(bans, "192.0.2.2")).isNotNull();
      }

      offend("192.0.2.1", one.bans(), one.bans(), one.bans(), one.bans());
      node.flush();
      cluster.advance(Duration.ofSeconds(5));
      assertThat(List.of(one.bans(), other, late)).allMatch(b -> check(b, "192.0.2.1") != null);
    }
  }

  @Test
  void bansOfARemovedBlockDoNotComeBackWithIt() {
    try (var cluster = new ManualCluster(server)) {
      var node = cluster.start(3);
      Bans one = node.limit(LIMIT).bans();
      offend("192.0.2.1", one, one, one, one);
      cluster.advance(Duration.ofSeconds(5));

      node.limit("key = address, rate = \"1/day\"");
      node.flush();
      Bans restored = node.limit(LIMIT).bans();
      cluster.advance(Duration.ofSeconds(5));

      assertThat(check(restored, "192.0.2.1")).isNull();
    }
  }

  private static void offend(String address, Bans... nodes) {
    for (Bans node : nodes) {
      node.noteRefusal(REQUEST, CLIENTS.identify(REQUEST.from(address)), CLIENTS);
    }
  }

  private static Refusal check(Bans node, String address) {
    return node.check(REQUEST, CLIENTS.identify(REQUEST.from(address)), CLIENTS);
  }
}
