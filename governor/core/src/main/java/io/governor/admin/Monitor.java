package io.governor.admin;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.admin.Diagnosis.Finding;
import io.governor.admin.Diagnosis.Tone;
import io.governor.core.admission.Enforcement;
import io.governor.core.policy.Policy;
import io.governor.core.time.SystemScheduler;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at the system once a second, on a thread of its own: for the charts, the log and an
 * application's registry. Thread-safe. Whoever starts it closes it.
 */
public final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final int SECONDS_BETWEEN_FINDINGS = 10;
  private static final long NANOS_BETWEEN_PROBES = SECONDS.toNanos(5);

  /** What {@code /history} answers. */
  record Past(List<TrafficPoint> minutes, List<Incident> incidents) {}

  private final SystemScheduler timer = new SystemScheduler("monitor");
  private final List<RegisteredMeters> registries = new ArrayList<>();
  private final Meters meters;
  private final Observed system;
  private final History history;
  private final Day day;
  private final Incidents incidents;
  private final Consumer<String> log;
  private final RefusalSummary summary;
  private final InstantSource date;
  private Policy followed;
  private Shortages shortages = Shortages.NONE;
  private int troubledSeconds;
  private long probedAt;

  Monitor(Meters meters, Observed system, InstantSource date, Consumer<String> log) {
    this.log = log;
    incidents = new Incidents(log);
    this.date = date;
    this.meters = meters;
    this.system = system;
    followed = system.enforcement().policy();
    meters.expect(followed);
    Totals atStart = meters.totals(system.enforcement().clock().nanos());
    history = new History(atStart);
    day = new Day(date.millis(), atStart);
    probedAt = atStart.nanos();
    summary = new RefusalSummary(meters, atStart, log);
  }

  public static Monitor start(Meters meters, Observed system) {
    var monitor = new Monitor(meters, system, InstantSource.system(), LOG::warn);
    monitor.timer.every(SECONDS.toNanos(1), monitor::tick);
    return monitor;
  }

  /** Keeps Governor's meters in this registry, at most a second behind, until it is closed. */
  public synchronized void publishTo(MeterSink sink) {
    var registered = new RegisteredMeters(sink);
    registered.show(Readings.of(snapshot()));
    registries.add(registered);
  }

  @Override
  public void close() {
    timer.close();
    synchronized (this) {
      summary.flush(meters.totals(system.enforcement().clock().nanos()));
      incidents.endAll();
      registries.forEach(registered -> registered.show(Map.of()));
      registries.clear();
    }
  }

  synchronized Snapshot snapshot() {
    follow(system.enforcement().policy());
    Snapshot now = Snapshot.take(system, meters, history, shortages);
    shortages = now.shortages();
    return now;
  }

  /**
   * A snapshot for the admin port. It also probes the databases that no request has used lately,
   * since nothing else would notice their outage. The result shows in a later snapshot.
   */
  synchronized Snapshot watch() {
    Snapshot now = snapshot();
    if (system.isReady() && now.totals().nanos() - probedAt >= NANOS_BETWEEN_PROBES) {
      probedAt = now.totals().nanos();
      now.enforcement()
          .pools()
          .forEach(
              (name, pool) -> {
                if (now.capacity().flows().stream().noneMatch(f -> f.bulkhead().equals(name))) {
                  pool.suspectOutage();
                }
              });
    }
    return now;
  }

  synchronized Past past() {
    return new Past(day.minutes(), incidents.latestFirst());
  }

  boolean isReady() {
    return system.isReady();
  }

  synchronized void tick() {
    Enforcement enforcement = system.enforcement();
    Snapshot snapshot = snapshot();
    Instant time = date.instant();
    int waiting = enforcement.waitSlots().taken();
    Totals second = history.add(time.toEpochMilli(), snapshot.totals(), waiting);
    day.add(time.toEpochMilli(), snapshot.totals(), waiting);
    summary.update(snapshot.totals());
    var diagnosis = new Diagnosis(snapshot);
    logFinding(diagnosis.finding());
    incidents.add(time, second, snapshot, diagnosis);
    meters.age();
    registries.forEach(registered -> registered.show(Readings.of(snapshot)));
    meters.notices.tick(enforcement, log);
  }

  /** While requests keep being lost, the log has the dashboard's sentence now and then. */
  private void logFinding(Finding finding) {
    troubledSeconds = finding.tone() == Tone.REFUSING ? troubledSeconds + 1 : 0;
    // A single refusal stays in the current figures for a few seconds, so only longer trouble is
    // logged.
    if (troubledSeconds % SECONDS_BETWEEN_FINDINGS == History.PRESENT + 1) {
      log.accept(finding.sentence());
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
