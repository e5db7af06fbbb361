package io.governor.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.governor.core.conf.ConfFile;
import io.governor.core.gate.SpentRecord.Outcome;
import io.governor.core.limit.Limiters;
import io.governor.core.limit.Limits;
import io.governor.core.time.SystemScheduler;
import io.governor.queue.table.Pace;
import io.governor.testing.Redis;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Three nodes on real clocks. Each calls a vendor as often as its shared limit of 400 a second
 * allows, and every new pass is offered to all three.
 */
final class Traffic implements AutoCloseable {
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(10);

  private record Pass(int id, Instant issued) {}

  final List<Cluster> nodes;

  private final List<SystemScheduler> threads = new ArrayList<>();
  private final Queue<Long> vendorCalls = new ConcurrentLinkedQueue<>();
  private final Queue<Pass> accepted = new ConcurrentLinkedQueue<>();
  private final AtomicInteger passes = new AtomicInteger();

  Traffic(String url) {
    nodes = IntStream.range(0, 3).parallel().mapToObj(seed -> node(url, seed)).toList();
    for (Cluster node : nodes) {
      var limiters = new Limiters(System::nanoTime, new Random(1), Limits.HEAP, node.store());
      Pace pace = Limits.load(limiters, "rate = \"400/s\", algorithm = sliding-log").pace();
      repeat(() -> callVendor(pace));
    }
    repeat(() -> offer(new Pass(passes.incrementAndGet(), Instant.now())));
  }

  static Cluster node(String url, long seed) {
    String conf = "redis = \"%s\", nodes = 3, timeout = 500ms".formatted(url);
    var settings = ClusterSettings.read(ConfFile.parse(conf));
    return Cluster.start(settings, System::nanoTime, Clock.systemUTC(), new Random(seed));
  }

  static void awaitError(Cluster node, String words) {
    await()
        .atMost(1, MINUTES)
        .untilAsserted(() -> assertThat(node.status().lastError()).contains(words));
  }

  /** Waits until all nodes have moved to this server, and have used it for a while. */
  void awaitServiceFrom(Redis server) {
    server.awaitAnswer("(?s)(cmd=evalsha.*){3}", "client", "list");
    awaitService();
    awaitVendorCalls();
    awaitVendorCalls();
  }

  /** Waits until all nodes hear each other, and from then on more passes have been accepted. */
  void awaitService() {
    await()
        .atMost(2, MINUTES)
        .until(() -> nodes.stream().allMatch(node -> node.status().nodesHeard() == 3));
    int before = accepted.size();
    await().atMost(2, MINUTES).until(() -> accepted.size() > before + 10);
  }

  /** Waits until the vendor has had more than one second's calls. */
  void awaitVendorCalls() {
    int before = vendorCalls.size();
    await().atMost(2, MINUTES).until(() -> vendorCalls.size() > before + 400);
  }

  /** Ends the traffic, offers every accepted pass once more, and checks both promises. */
  void assertPromisesKept() {
    threads.forEach(SystemScheduler::close);
    List.copyOf(accepted).forEach(this::offer);
    assertThat(accepted).doesNotHaveDuplicates();
    List<Long> times = vendorCalls.stream().sorted().toList();
    assertThat(
            IntStream.range(400, times.size())
                .mapToLong(i -> times.get(i) - times.get(i - 400))
                .min()
                .orElseThrow())
        .as("the shortest time that 401 calls took")
        .isGreaterThanOrEqualTo(SECONDS.toNanos(1));
  }

  @Override
  public void close() {
    threads.forEach(SystemScheduler::close);
    nodes.forEach(Cluster::close);
  }

  private void repeat(Runnable task) {
    var thread = new SystemScheduler("traffic");
    threads.add(thread);
    thread.every(PAUSE_NANOS, task);
  }

  private void callVendor(Pace pace) {
    Pace.Slots slots = pace.take(20);
    for (int call = 0; call < slots.count(); call++) {
      vendorCalls.add(System.nanoTime());
    }
    slots.finish(slots.count());
  }

  private void offer(Pass pass) {
    for (Cluster node : nodes) {
      Instant expires = pass.issued().plusSeconds(3600);
      if (node.spentRecord().spend("" + pass.id(), 1, pass.issued(), expires) == Outcome.ACCEPTED) {
        accepted.add(pass);
      }
    }
  }
}
