package io.governor.admin;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import io.governor.core.http.PlainRequest;
import io.governor.core.time.IdleVitals;
import io.governor.core.time.ManualTime;
import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import io.governor.runtime.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A conf in force and its monitor, on a clock that the test moves. */
final class ManualNode implements Observed, AutoCloseable {
  private static final Instant START = Instant.parse("2030-06-18T03:00:00Z");

  final List<String> log = new ArrayList<>();
  final List<Gauge> gauges = new ArrayList<>();
  final Monitor monitor;

  private final ManualTime time = new ManualTime();
  private final Conf conf;
  private final NodeState state;
  private final Enforcement enforcement;

  ManualNode(String text) {
    conf = Conf.read(ConfFile.parse(text), Map.of(), false);
    state = new NodeState(conf.cluster(), () -> null, time, new IdleVitals(), 1);
    enforcement = state.adopt(conf, Host.FOREIGN.fit(conf), Map.of());
    long start = time.nanos();
    var meters = (Meters) enforcement.observer();
    monitor = new Monitor(meters, this, () -> START.plusNanos(time.nanos() - start), log::add);
  }

  void send(PlainRequest request) {
    try (var admission = new Admission(enforcement, request, 0)) {
      admission.advance();
    }
  }

  void send(int count, String target) {
    for (int i = 0; i < count; i++) {
      send(PlainRequest.of("GET", target));
    }
  }

  /** Starts a request that never ends. */
  void hold(String target) {
    new Admission(enforcement, PlainRequest.of("GET", target), 0).advance();
  }

  void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      skip(Duration.ofSeconds(1));
    }
  }

  /** Lets the time pass, and the monitor look only at its end. */
  void skip(Duration length) {
    time.advance(length);
    monitor.tick();
  }

  String sentence() {
    return Status.of(monitor.snapshot(), START).sentence();
  }

  @Override
  public Enforcement enforcement() {
    return enforcement;
  }

  @Override
  public Setting conf() {
    return conf.whole();
  }

  @Override
  public ConfStatus confStatus() {
    return new ConfStatus("governor.conf", 1, START, null, List.of());
  }

  @Override
  public List<Gauge> gauges() {
    return gauges;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public List<Queue> queues() {
    return List.of();
  }

  @Override
  public Optional<Redis> redis() {
    return Optional.empty();
  }

  @Override
  public void close() {
    monitor.close();
    state.close();
  }
}
