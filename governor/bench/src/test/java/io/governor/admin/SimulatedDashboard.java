package io.governor.admin;

import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The real diagnosis of a simulated server, which the simulation lets look once a second. */
public final class SimulatedDashboard implements AutoCloseable {
  private final Monitor monitor;

  public SimulatedDashboard(Enforcement enforcement) {
    var meters = (Meters) enforcement.observer();
    monitor =
        new Monitor(
            meters,
            new Simulated(enforcement),
            () -> Instant.EPOCH.plusNanos(enforcement.clock().nanos()),
            line -> {});
  }

  /** Lets it look, and returns its sentence. */
  public String look() {
    monitor.tick();
    return Status.of(monitor.snapshot(), Instant.EPOCH).sentence();
  }

  /** What each incident is put down to, with the one that lost most requests first. */
  public List<String> incidents() {
    return monitor.past().incidents().stream()
        .sorted(Comparator.comparingLong(Incident::lost).reversed())
        .map(Incident::by)
        .toList();
  }

  @Override
  public void close() {
    monitor.close();
  }

  private record Simulated(Enforcement enforcement) implements Observed {
    @Override
    public Setting conf() {
      return ConfFile.parse("");
    }

    @Override
    public ConfStatus confStatus() {
      return new ConfStatus("governor.conf", 1, Instant.EPOCH, null, List.of());
    }

    @Override
    public List<Gauge> gauges() {
      return List.of();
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
  }
}
