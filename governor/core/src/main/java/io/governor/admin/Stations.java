package io.governor.admin;

import static java.util.Comparator.comparing;

import io.governor.admin.Diagnosis.Spot;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Words;
import io.governor.core.http.Layer;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists what a request passes, from the socket to the pool. */
final class Stations {
  private static final Set<Layer> LISTED_WHEN_REFUSING =
      Set.of(
          Layer.CONNECTION,
          Layer.DENY_LIST,
          Layer.ROUTE,
          Layer.SWITCH,
          Layer.CACHE,
          Layer.DEGRADATION);

  /** How much of a budget is taken, and how many wait for some. */
  record Use(long used, long budget, String unit, int waiting) {}

  /**
   * One rule of one layer. Refusals are given per second.
   *
   * @param use null for a rule that has no budget of its own
   * @param rule what the conf says, in a few words
   */
  record Station(
      String layer,
      String name,
      @Nullable Use use,
      @Nullable String rule,
      double refused,
      double wouldRefuse,
      boolean bottleneck,
      @Nullable String line) {}

  private record Entry(
      Spot spot, @Nullable Use use, @Nullable String rule, @Nullable String line) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Snapshot now;
  private final ConfLines lines;

  private Stations(Snapshot now, ConfLines lines) {
    this.now = now;
    this.lines = lines;
  }

  static List<Station> of(Snapshot now, ConfLines lines, @Nullable Spot bottleneck) {
    var stations = new Stations(now, lines);
    now.system().gauges().forEach(stations::addServer);
    stations.addRules(now.layers().policy());
    now.capacity().bulkheads().forEach(stations::addBulkhead);
    now.layers().pools().values().forEach(stations::addPool);
    return stations.entries.stream()
        .sorted(comparing(entry -> entry.spot().layer()))
        .map(entry -> stations.station(entry, entry.spot().equals(bottleneck)))
        .toList();
  }

  private void addServer(Gauge gauge) {
    var use = new Use(gauge.used().getAsLong(), gauge.budget(), "in use", 0);
    add(Layer.CONNECTION, gauge.name(), use, null, lines.place(gauge.origin()));
  }

  private void addRules(Policy policy) {
    for (var gate : policy.gates().values()) {
      String rule = "captcha " + Words.of(gate.captcha());
      add(Layer.GATE, gate.name(), null, rule, lines.place(gate.origin()));
    }
    for (var limit : policy.limits().values()) {
      add(Layer.LIMIT, limit.name(), null, limit.describe(), lines.place(limit.origin()));
    }
    for (Cause cause : now.present().causes()) {
      var spot = new Spot(cause.layer(), cause.rule());
      if (LISTED_WHEN_REFUSING.contains(cause.layer())
          && entries.stream().noneMatch(entry -> entry.spot().equals(spot))) {
        add(cause.layer(), cause.rule(), null, Words.of(cause.reason()), lines.of(cause).place());
      }
    }
  }

  private void addBulkhead(BulkheadStatus status) {
    BulkheadRule rule = status.rule();
    var use =
        new Use(
            status.running(),
            Math.max(status.budget(), rule.kind() == BulkheadRule.Kind.POOL ? status.running() : 0),
            "running",
            status.waiting());
    String note = rule.mode() == Mode.DRY_RUN ? "dry run" : null;
    add(Layer.BULKHEAD, rule.name(), use, note, lines.of(rule).place());
  }

  private void addPool(Pool pool) {
    var use = new Use(pool.inUse(), pool.rule().size(), "connections", pool.waiting());
    String note = pool.outage() == null ? null : "out of reach";
    add(Layer.POOL, pool.rule().name(), use, note, lines.of(pool.rule().bulkhead()).place());
  }

  private void add(
      Layer layer, String name, @Nullable Use use, @Nullable String rule, @Nullable String line) {
    entries.add(new Entry(new Spot(layer, name), use, rule, line));
  }

  private Station station(Entry entry, boolean bottleneck) {
    Spot spot = entry.spot();
    return new Station(
        Words.of(spot.layer()),
        spot.rule(),
        entry.use(),
        entry.rule(),
        refusedAt(spot, Mode.ENFORCE),
        refusedAt(spot, Mode.DRY_RUN),
        bottleneck,
        entry.line());
  }

  private double refusedAt(Spot spot, Mode mode) {
    long count =
        now.present()
            .refused(
                c -> c.layer() == spot.layer() && c.rule().equals(spot.rule()) && c.mode() == mode);
    return Moment.round(now.present().perSecond(count));
  }
}
