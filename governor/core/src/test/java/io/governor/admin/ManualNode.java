package io.governor.admin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import io.governor.core.http.PlainRequest;
import io.governor.core.pool.ConnectionSource;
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
import org.jspecify.annotations.Nullable;

/** A conf in force and its monitor, on a clock that the test moves. */
final class ManualNode implements Observed, AutoCloseable {
  private static final Instant START = Instant.parse("2030-06-18T03:00:00Z");

  final List<String> log = new ArrayList<>();
  final List<Gauge> gauges = new ArrayList<>();
  final Monitor monitor;
  @Nullable Redis redis;

  private final ManualTime time = new ManualTime();
  private final Conf conf;
  private final NodeState state;
  private final Enforcement enforcement;

  ManualNode(String text) {
    this(text, Map.of());
  }

  ManualNode(String text, Map<String, ConnectionSource> pools) {
    var sizes =
        pools.keySet().stream()
            .collect(toMap(name -> name, name -> requireNonNull(pools.get(name)).size()));
    conf = Conf.read(ConfFile.parse(text), sizes, false);
    state = new NodeState(conf.cluster(), () -> null, time, new IdleVitals(), 1);
    enforcement = state.adopt(conf, Host.FOREIGN.fit(conf), pools);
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

  /** Starts a request that lasts until it is closed. */
  Admission hold(String target) {
    var admission = new Admission(enforcement, PlainRequest.of("GET", target), 0);
    admission.advance();
    return admission;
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

  Status status() {
    return Status.of(monitor.snapshot(), START);
  }

  String sentence() {
    return status().sentence();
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
    return Optional.ofNullable(redis);
  }

  @Override
  public void close() {
    monitor.close();
    state.close();
  }
}
