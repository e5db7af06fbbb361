package io.governor.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.table.Pace;
import io.governor.redis.ManualCluster.ClusterNode;
import io.governor.testing.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Three nodes with a backlog send to a vendor that takes 400 calls in any second. */
class VendorPaceTest {
  private static final int STEP_MILLIS = 10;

  @AutoClose private final Redis server = Redis.create();
  private final Random random = new Random(3);
  private final List<Long> arrivals = new ArrayList<>();
  private long millis;

  /** Sends batches of 20 that take one step, and whose calls arrive at any moment of it. */
  private final class Sender {
    private final ClusterNode node;
    private final Pace pace;
    private Pace.Slots batch;
    private long askAt;
    private boolean dead;

    Sender(ClusterNode node) {
      this.node = node;
      pace = node.limit("rate = \"400/s\", algorithm = sliding-log").pace();
    }

    void step() {
      if (dead || millis < askAt) {
        return;
      }
      if (batch != null) {
        batch.finish(batch.count());
      }
      batch = pace.take(20);
      askAt = millis + batch.retryAfterNanos() / 1_000_000;
      random.longs(batch.count(), millis, millis + STEP_MILLIS).forEach(arrivals::add);
    }
  }

  @Test
  void theVendorGetsNearlyItsLimitAndNeverMoreWhateverFails() {
    try (var cluster = new ManualCluster(server)) {
      List<Sender> senders = Stream.generate(() -> new Sender(cluster.start(3))).limit(3).toList();
      run(cluster, senders, 1);
      assertThat(run(cluster, senders, 4)).isGreaterThanOrEqualTo(390);

      senders.get(0).node.cutOff();
      run(cluster, senders, 3);
      assertThat(run(cluster, senders, 1)).as("one node alone").isGreaterThan(350);
      senders.get(0).node.rejoin();
      run(cluster, senders, 2);

      cluster.restartRedis();
      run(cluster, senders, 2);
      senders.forEach(sender -> sender.node.cutOff());
      run(cluster, senders, 2);
      assertThat(run(cluster, senders, 2)).as("every node alone").isGreaterThan(380);
      cluster.empty();
      for (Sender sender : senders) {
        sender.node.rejoin();
        run(cluster, senders, 1);
      }

      senders.get(1).dead = true;
      senders.get(1).node.die();
      run(cluster, senders, 2);
      assertThat(run(cluster, senders, 2)).as("two nodes left").isBetween(230, 267);
    }
    Collections.sort(arrivals);
    for (int i = 400; i < arrivals.size(); i++) {
      assertThat(arrivals.get(i) - arrivals.get(i - 400)).isGreaterThanOrEqualTo(1000);
    }
  }

  /** Returns the calls a second. */
  private int run(ManualCluster cluster, List<Sender> senders, int seconds) {
    int before = arrivals.size();
    for (long end = millis + seconds * 1000L; millis < end; millis += STEP_MILLIS) {
      senders.forEach(Sender::step);
      cluster.advance(Duration.ofMillis(STEP_MILLIS));
    }
    return (arrivals.size() - before) / seconds;
  }
}
