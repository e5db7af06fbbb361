package io.governor.admin;

import static java.util.Comparator.comparingDouble;

import io.governor.admin.ConfLines.Line;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.http.Layer;
import io.governor.core.pool.Pool;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what is happening, in one sentence, and which layer is the bottleneck. */
final class Diagnosis {
  enum Tone {
    CALM,
    BUSY,
    DRY_RUN,
    REFUSING,
    DOWN
  }

  /** One rule of one layer. The server's own gauges count as {@code CONNECTION}. */
  record Spot(Layer layer, String rule) {}

  record Finding(Tone tone, String sentence, @Nullable Spot bottleneck) {}

  private final Snapshot now;
  private final Totals present;
  private final ConfLines lines;

  private Diagnosis(Snapshot now, ConfLines lines) {
    this.now = now;
    this.lines = lines;
    present = now.present();
  }

  /** The gravest thing that is true. */
  static Finding of(Snapshot now, ConfLines lines) {
    var diagnosis = new Diagnosis(now, lines);
    return diagnosis
        .outage()
        .or(() -> diagnosis.refusals(true))
        .or(() -> diagnosis.refusals(false))
        .or(diagnosis::fullServer)
        .or(diagnosis::waiting)
        .or(diagnosis::setAside)
        .orElseGet(diagnosis::calm);
  }

  private Optional<Finding> outage() {
    return now.layers().pools().values().stream()
        .filter(pool -> pool.outage() != null)
        .findFirst()
        .map(Pool::rule)
        .map(
            database -> {
              String name = database.name();
              String text = "Database %s is out of reach, so requests that need it get 503";
              var line = new Line("databases." + name, lines.place(database.bulkhead().origin()));
              return finding(Tone.DOWN, text.formatted(name), line, new Spot(Layer.POOL, name));
            });
  }

  private Optional<Finding> refusals(boolean enforced) {
    return present.causes().stream()
        .filter(cause -> cause.isEnforced() == enforced)
        .findFirst()
        .map(this::refusals);
  }

  private Finding refusals(Cause cause) {
    long refused = present.refused(other -> other.isOfSameRuleAs(cause));
    String what =
        "%s %s of %s requests a second%s"
            .formatted(
                cause.isEnforced() ? "refuses" : "would refuse",
                rate(refused),
                rate(Math.max(refused, present.offered())), // The Java API's calls are not offered.
                now.meters().culpritOf(cause).map(key -> ", mostly from " + key).orElse(""));
    Tone tone = cause.isEnforced() ? Tone.REFUSING : Tone.DRY_RUN;
    return Shortage.in(now, lines)
        .filter(shortage -> cause.reason().isOverload() && cause.layer() != Layer.DEGRADATION)
        .map(shortage -> full(shortage, tone, what))
        .orElseGet(
            () -> {
              var spot = new Spot(cause.layer(), cause.rule());
              return finding(tone, subject(cause) + " " + what, lines.of(cause), spot);
            });
  }

  private Optional<Finding> fullServer() {
    return now.system().gauges().stream()
        .filter(gauge -> gauge.used().getAsLong() >= gauge.budget())
        .findFirst()
        .map(this::full);
  }

  private Optional<Finding> waiting() {
    int waiting = now.capacity().bulkheads().stream().mapToInt(BulkheadStatus::waiting).sum();
    String what = "has %d waiting, but refuses none".formatted(waiting);
    return Shortage.in(now, lines)
        .filter(shortage -> waiting > 0)
        .map(shortage -> full(shortage, Tone.BUSY, what));
  }

  private Optional<Finding> setAside() {
    return now.system().queues().stream()
        .filter(queue -> queue.setAside() > 0)
        .findFirst()
        .map(queue -> "Queue %s has items that kept failing. ".formatted(queue.name()))
        .map(text -> new Finding(Tone.BUSY, text + calm().sentence(), null));
  }

  private Finding calm() {
    String traffic =
        present.offered() == 0
            ? "No requests are arriving"
            : "Serving " + rate(present.served()) + " requests a second, and refusing none";
    return now.capacity().bulkheads().stream()
        .filter(bulkhead -> bulkhead.running() > 0)
        .max(comparingDouble(this::usedShare))
        .map(
            fullest -> {
              long percent = Math.round(100 * usedShare(fullest));
              String text = "%s, with %s at %d%%".formatted(traffic, name(fullest), percent);
              return finding(Tone.CALM, text, lines.of(fullest.rule()), null);
            })
        .orElseGet(() -> new Finding(Tone.CALM, traffic + ".", null));
  }

  private Finding full(Gauge gauge) {
    String text =
        "The server is at its budget of %d for %s".formatted(gauge.budget(), gauge.name());
    var spot = new Spot(Layer.CONNECTION, gauge.name());
    return finding(Tone.BUSY, text, lines.ofServer(gauge.name()), spot);
  }

  private static Finding full(Shortage shortage, Tone tone, String what) {
    String text = shortage.subject() + " and " + what + shortage.culprit();
    return finding(tone, text, shortage.line(), shortage.spot());
  }

  private double usedShare(BulkheadStatus bulkhead) {
    Pool pool = now.layers().pools().get(bulkhead.rule().name());
    return (double) (pool == null ? bulkhead.running() : pool.inUse()) / bulkhead.budget();
  }

  private String rate(long count) {
    double perSecond = present.perSecond(count);
    return String.format(Locale.ROOT, perSecond < 10 ? "%.1f" : "%,.0f", perSecond);
  }

  private static boolean isPool(BulkheadStatus bulkhead) {
    return bulkhead.rule().kind() == BulkheadRule.Kind.POOL;
  }

  private static String name(BulkheadStatus bulkhead) {
    return (isPool(bulkhead) ? "pool " : "bulkhead ") + bulkhead.rule().name();
  }

  private static String subject(Cause cause) {
    return switch (cause.layer()) {
      case CONNECTION -> "The connection layer";
      case DENY_LIST -> "The deny list";
      case ROUTE -> "A route's regular expression";
      case GATE -> "Gate " + cause.rule();
      case LIMIT -> "Limit " + cause.rule();
      case SWITCH -> "A switched-off route";
      case CACHE -> "The cache";
      case DEGRADATION -> "Degradation";
      case BULKHEAD -> "Bulkhead " + cause.rule();
      case POOL -> "Pool " + cause.rule();
    };
  }

  private static Finding finding(
      Tone tone, String what, @Nullable Line line, @Nullable Spot bottleneck) {
    String opening = tone == Tone.DRY_RUN ? "Dry run: " : "";
    if (line == null) {
      return new Finding(tone, opening + what + ".", bottleneck);
    }
    String where = line.place() == null ? ", which is left to its default," : " at " + line.place();
    return new Finding(
        tone, "%s%s; %s%s governs it.".formatted(opening, what, line.key(), where), bottleneck);
  }
}
