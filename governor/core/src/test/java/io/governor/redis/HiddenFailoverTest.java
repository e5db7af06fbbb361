package io.governor.redis;

import static io.governor.core.gate.SpentRecord.Outcome.ACCEPTED;
import static io.governor.core.gate.SpentRecord.Outcome.SPENT;
import static io.governor.core.limit.Limits.admitted;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.core.gate.SpentRecord.Outcome;
import io.governor.core.limit.Limiter;
import io.governor.redis.ManualCluster.ClusterNode;
import io.governor.testing.Logged;
import io.governor.testing.Redis;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Redis loses its latest writes, and neither the connection nor the data shows it. */
class HiddenFailoverTest {
  @AutoClose private final Redis primary = Redis.create();
  @AutoClose private final ManualCluster cluster = new ManualCluster(primary);

  @Test
  void aPassIsRefusedByTheReplicaThatAProxyHasSwitchedTo() throws IOException {
    try (var proxy = new SwitchingProxy(primary)) {
      ClusterNode node = cluster.start(1, proxy.url());
      cluster.advance(ofSeconds(1));
      Instant issued = cluster.now();
      try (Redis replica = promotedReplica(node)) {
        assertThat(spend(node, issued)).isEqualTo(ACCEPTED);
        proxy.switchTo(replica);
        assertThat(spend(node, issued)).isEqualTo(SPENT);
      }
    }
  }

  @Test
  void aShortLogAdmitsNoMoreOnTheReplicaThatAProxyHasSwitchedTo() throws IOException {
    try (var proxy = new SwitchingProxy(primary)) {
      ClusterNode node = cluster.start(1, proxy.url());
      Limiter limiter = node.limit("rate = \"9/s\", algorithm = sliding-log");
      cluster.advance(ofSeconds(1));
      try (Redis replica = promotedReplica(node)) {
        assertThat(admitted(limiter, "ana", 9)).isEqualTo(9);
        proxy.switchTo(replica);
        assertThat(admitted(limiter, "ana", 9)).isZero();
        assertThat(node.cluster.decidedAlone()).isZero();
      }
    }
  }

  @Test
  void whereInfoIsForbiddenANewConnectionCountsAsALossOfData() {
    cluster.redis().aclSetUser("default", "-info");
    try (var log = new Logged("forbids INFO")) {
      ClusterNode node = cluster.start(1);
      cluster.advance(ofSeconds(1));
      Instant issued = cluster.now();
      assertThat(spend(node, issued)).isEqualTo(ACCEPTED);

      node.cutOff();
      cluster.redis().keys("*spent*").forEach(cluster.redis()::del);
      node.rejoin();
      assertThat(spend(node, issued)).isEqualTo(SPENT);
      cluster.advance(ofSeconds(1));
      assertThat(spend(node, cluster.now())).isEqualTo(ACCEPTED);
      assertThat(log.lines()).hasSize(1);
    }
  }

  /** A Redis with all that the primary has now, and nothing that it gets later. */
  private Redis promotedReplica(ClusterNode node) {
    node.flush();
    Redis replica = Redis.create("--replicaof", "127.0.0.1", "" + primary.port());
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> replica.cli("exists", "governor:1:epoch").equals("1"));
    replica.cli("replicaof", "no", "one");
    return replica;
  }

  private static Outcome spend(ClusterNode node, Instant issued) {
    return node.cluster.spentRecord().spend("pass", 1, issued, issued.plusSeconds(60));
  }
}
