package io.governor.filter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.conf.ConfException;
import io.governor.core.time.JvmVitals;
import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import io.governor.servlet.BlockingWaits;
import io.governor.servlet.Installation;
import jakarta.servlet.ServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fits each conf to the threads of a container that Governor does not own. It learns of them from
 * the first request on each port. Thread-safe.
 *
 * <p>A request that waits holds a thread. In a burst or a stall, waiters may take every thread,
 * since the rest then queue in the container as they would without Governor. But in an overload
 * that queue would hide the load and grow for ever. So then the wait slots shrink until some
 * threads stay free, and requests reach Governor at once, to be served or refused.
 */
public final class ContainerHost implements Host {
  private static final Logger LOG = LoggerFactory.getLogger(ContainerHost.class);
  private static final long SAMPLE_NANOS = MILLISECONDS.toNanos(10);

  /** An overload is over when nobody has been refused for this long. */
  private static final long REFUSING_NANOS = MILLISECONDS.toNanos(500);

  /** One thread in so many runs no application, so that Governor can see that threads are short. */
  private static final int THREADS_PER_SPARE = 20;

  /** A limit's delay is no sign of load and may be long, so it gets one thread in so many. */
  private static final int THREADS_PER_DELAY = 4;

  /** These two have an entry for each of the container's connectors, at most. */
  private final Map<Integer, Optional<Backlog>> byPort = new ConcurrentHashMap<>();

  private final Map<Executor, Backlog> backlogs = new ConcurrentHashMap<>();
  private final AtomicLong arrived = new AtomicLong();
  private final AtomicLong left = new AtomicLong();
  private final AtomicLong sampledAt = new AtomicLong(System.nanoTime());

  private volatile long refusedAt = System.nanoTime() - REFUSING_NANOS;

  /** Those of the largest executor; zero until one is known. */
  private volatile int threads;

  /** Whether the conf in force leaves the waiting to this class. */
  private volatile boolean automatic;

  /** Puts a node that runs on this host into an application. */
  public Installation install(Node node) {
    return new Installation(
        node,
        new BlockingWaits(
            node, () -> automatic ? Math.max(1, threads / THREADS_PER_DELAY) : Integer.MAX_VALUE));
  }

  @Override
  public Fit fit(Conf conf) {
    int all = threads;
    if (all == 0) {
      return FOREIGN.fit(conf);
    }
    boolean auto =
        conf.top().section("filter").block("max-waiting").unlessAuto("max-waiting").isEmpty();
    return new Fit(
        ThreadLimit.of(Math.max(1, all - spare()), Runtime.getRuntime().maxMemory()),
        auto ? 2 * all : conf.mostBlocked(), // One line never gets the last places of the room.
        auto ? all : conf.mostBlocked(),
        List.of(
            new Gauge("threads", this::occupied, all, Gauge.CONTAINER),
            new Gauge(
                "backlog",
                () -> backlogs.values().stream().mapToInt(Backlog::length).sum(),
                all,
                Gauge.CONTAINER)),
        () -> automatic = auto);
  }

  /**
   * A request has got a thread, which it keeps until {@link #leave}.
   *
   * @return how long it has waited for that thread, as far as is known
   */
  long arrive(ServletRequest request, Node node) {
    Optional<Backlog> backlog =
        byPort.computeIfAbsent(request.getLocalPort(), port -> discover(request, node));
    arrived.incrementAndGet();
    long now = System.nanoTime();
    long last = sampledAt.get();
    if (now - last >= SAMPLE_NANOS && sampledAt.compareAndSet(last, now)) {
      sample(node, now);
    }
    return backlog.isPresent() ? backlog.get().lagNanos(now) : 0;
  }

  void noteRefusal() {
    refusedAt = System.nanoTime();
  }

  void leave() {
    left.incrementAndGet();
  }

  private void sample(Node node, long now) {
    Enforcement enforcement = node.enforcement();
    // Pressure lasts for as long as a pool stays busy, and then a burst must be let wait again.
    boolean overloaded =
        enforcement.bulkheads().isUnderPressure() && now - refusedAt < REFUSING_NANOS;
    for (Backlog backlog : backlogs.values()) {
      overloaded |= backlog.sample(arrived.get(), now);
    }
    if (automatic) {
      int running = occupied() - enforcement.waitSlots().taken();
      int free = spare() / 2;
      enforcement
          .waitSlots()
          .resize(overloaded ? Math.max(free, threads - free - running) : node.fit().mostWaiting());
    }
  }

  private synchronized Optional<Backlog> discover(ServletRequest request, Node node) {
    int port = request.getLocalPort();
    KnownContainer container = KnownContainer.of(request).orElse(null);
    Executor executor = container == null ? null : container.executorOf(request).orElse(null);
    Optional<Backlog> backlog = Optional.empty();
    if (JvmVitals.isOnVirtualThread()) {
      adopt(ThreadLimit.fitting(Runtime.getRuntime().maxMemory()), node);
    } else if (container != null && executor != null && container.threadsOf(executor) > 0) {
      LOG.info("The container has {} threads for port {}", container.threadsOf(executor), port);
      backlog =
          Optional.of(
              backlogs.computeIfAbsent(
                  executor,
                  pool -> new Backlog(pool, () -> container.backlogOf(pool), System.nanoTime())));
      adopt(container.threadsOf(executor), node);
    } else {
      LOG.warn(
          "The container does not tell how many threads it has for port {}. Governor assumes {}, and as many more as filter.max-waiting.",
          port,
          ThreadLimit.STOCK);
    }
    return backlog;
  }

  private void adopt(int found, Node node) {
    if (found > threads) {
      threads = found;
      try {
        node.refit();
      } catch (ConfException e) { // A file that the conf names is being edited.
        LOG.warn("The container's threads count from the conf's next reload. {}", e.getMessage());
      }
    }
  }

  private int occupied() {
    long gone = left.get(); // First, so that the difference is never negative.
    return (int) (arrived.get() - gone);
  }

  private int spare() {
    return Math.max(2, threads / THREADS_PER_SPARE);
  }
}
