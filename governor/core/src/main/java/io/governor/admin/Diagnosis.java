package io.governor.admin;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;

import io.governor.admin.ConfLines.Line;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.BulkheadStatus;
import io.governor.core.http.Layer;
import io.governor.core.policy.Route;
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
    return now.bulkheads().stream()
        .filter(b -> cause.layer() == Layer.BULKHEAD && b.rule().name().equals(cause.rule()))
        .findFirst()
        .map(bulkhead -> full(bulkhead, tone, what))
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
    return now.bulkheads().stream()
        .filter(bulkhead -> bulkhead.waiting() > 0)
        .max(comparingInt(BulkheadStatus::waiting))
        .map(b -> full(b, Tone.BUSY, "has %d waiting, but refuses none".formatted(b.waiting())));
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
    return now.bulkheads().stream()
        .filter(bulkhead -> bulkhead.running() > 0)
        .max(comparingDouble(bulkhead -> bulkhead.used() / bulkhead.rule().size()))
        .map(
            fullest -> {
              long percent = Math.round(100 * fullest.used() / fullest.rule().size());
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

  /** A lane at its own {@code max} holds requests back, however much room its bulkhead has. */
  private Finding full(BulkheadStatus bulkhead, Tone tone, String what) {
    String name = bulkhead.rule().name();
    Optional<Route> capped = cappedLaneOf(bulkhead);
    if (capped.isPresent()) {
      String text = "A lane of %s is at its max and %s".formatted(name(bulkhead), what);
      return finding(tone, text, lines.of(capped.get()), new Spot(Layer.BULKHEAD, name));
    }
    String subject = isPool(bulkhead) ? "Pool " : "Bulkhead ";
    var spot = new Spot(isPool(bulkhead) ? Layer.POOL : Layer.BULKHEAD, name);
    return finding(tone, subject + name + " is full and " + what, lines.of(bulkhead.rule()), spot);
  }

  private Optional<Route> cappedLaneOf(BulkheadStatus bulkhead) {
    return bulkhead.lanes().stream()
        .filter(lane -> lane.overloaded() || lane.waiting() > 0 || isAtMax(lane))
        .max(comparingDouble(BulkheadStatus.LaneStatus::offeredPerSecond))
        .filter(lane -> lane.rule().max() < bulkhead.rule().size())
        .filter(lane -> isAtMax(lane) || bulkhead.used() < bulkhead.rule().size() / 2.0)
        .flatMap(
            lane ->
                now.layers().policy().routes().stream()
                    .filter(route -> route.name().equals(lane.rule().name()))
                    .findFirst());
  }

  private String rate(long count) {
    double perSecond = present.perSecond(count);
    return String.format(Locale.ROOT, perSecond < 10 ? "%.1f" : "%,.0f", perSecond);
  }

  private static boolean isAtMax(BulkheadStatus.LaneStatus lane) {
    return lane.running() >= lane.rule().max();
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

  private static Finding finding(Tone tone, String what, Line line, @Nullable Spot bottleneck) {
    String opening = tone == Tone.DRY_RUN ? "Dry run: " : "";
    String where = line.place() == null ? ", which is left to its default," : " at " + line.place();
    return new Finding(
        tone, "%s%s; %s%s governs it.".formatted(opening, what, line.key(), where), bottleneck);
  }
}
