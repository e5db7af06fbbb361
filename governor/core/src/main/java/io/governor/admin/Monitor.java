package io.governor.admin;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.admission.Layers;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.policy.Policy;
import io.governor.core.time.SystemScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at the system once a second, on a thread of its own: for the charts, the log and an
 * application's registry. Thread-safe. Whoever starts it closes it.
 */
public final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final int SECONDS_BETWEEN_SHORTAGES = 10;

  private final SystemScheduler timer = new SystemScheduler("monitor");
  private final List<Publication> publications = new ArrayList<>();
  private final Meters meters;
  private final Observed system;
  private final History history;
  private final RefusalSummary summary;
  private Policy followed;
  private int secondsUntilNextShortage;

  Monitor(Meters meters, Observed system) {
    this.meters = meters;
    this.system = system;
    followed = system.layers().policy();
    meters.expect(followed);
    Totals atStart = meters.totals(system.layers().clock().nanos());
    history = new History(atStart);
    summary = new RefusalSummary(meters, atStart, LOG::warn);
  }

  public static Monitor start(Meters meters, Observed system) {
    var monitor = new Monitor(meters, system);
    monitor.timer.every(SECONDS.toNanos(1), monitor::tick);
    return monitor;
  }

  /** Keeps Governor's meters in this registry, at most a second behind, until it is closed. */
  public synchronized void publishTo(MeterSink sink) {
    var publication = new Publication(sink);
    publication.show(Readings.of(snapshot()));
    publications.add(publication);
  }

  @Override
  public void close() {
    timer.close();
    synchronized (this) {
      summary.flush(meters.totals(system.layers().clock().nanos()));
      publications.forEach(publication -> publication.show(Map.of()));
      publications.clear();
    }
  }

  synchronized Snapshot snapshot() {
    follow(system.layers().policy());
    return Snapshot.take(system, meters, history);
  }

  boolean isReady() {
    return system.isReady();
  }

  synchronized void tick() {
    Layers layers = system.layers();
    Totals now = meters.totals(layers.clock().nanos());
    history.add(System.currentTimeMillis(), now, layers.room().taken());
    summary.update(now);
    tellOfShortage(layers);
    meters.age();
    follow(layers.policy());
    publications.forEach(publication -> publication.show(Readings.of(snapshot())));
    meters.notices.tick(layers, LOG::warn);
  }

  /** While a resource refuses requests, the log names it and its heaviest user now and then. */
  private void tellOfShortage(Layers layers) {
    secondsUntilNextShortage = Math.max(0, secondsUntilNextShortage - 1);
    if (secondsUntilNextShortage == 0
        && layers.bulkheads().status().resources().stream().anyMatch(ResourceStatus::overloaded)) {
      secondsUntilNextShortage = SECONDS_BETWEEN_SHORTAGES;
      Shortage.in(snapshot(), new ConfLines(system, layers.policy()))
          .ifPresent(shortage -> LOG.warn("{}{}.", shortage.subject(), shortage.culprit()));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A reload makes a new policy.
  private void follow(Policy policy) {
    if (policy != followed) {
      meters.forget(followed, policy);
      meters.expect(policy);
      followed = policy;
    }
  }
}
