package io.governor.admin;

import static java.util.Comparator.comparingDouble;

import io.governor.admin.ConfLines.Line;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.pool.Pool;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a diagnosis into one sentence. */
final class Sentences {
  private final Snapshot now;
  private final Totals present;

  Sentences(Snapshot now) {
    this.now = now;
    present = now.present();
  }

  /** The obstacle, what it does, who asks for most of it, and its line. */
  static String of(Obstacle obstacle, String what) {
    ResourceStatus resource = obstacle.resource();
    FlowStatus flow = resource == null ? null : resource.heaviest();
    String culprit = flow == null ? "" : "; most of it is asked for by " + FlowNames.of(flow);
    return governed(obstacle.subject() + what + culprit, obstacle.line());
  }

  String ofOutage(Obstacle database) {
    return of(database, ", so requests that need it get 503");
  }

  String ofShedding(Obstacle obstacle, long shed) {
    return of(obstacle, " has degradation refuse " + partOfTraffic(shed));
  }

  String ofDryRun(Obstacle obstacle, Harm harm, Optional<String> client) {
    return "Dry run: "
        + of(obstacle, " would refuse " + partOfTraffic(harm.wouldRefuse()) + from(client));
  }

  String ofHarm(Obstacle obstacle, Harm harm, int waiting, Optional<String> client) {
    var clauses = new ArrayList<String>();
    if (harm.refused() > 0) {
      clauses.add("refuses " + partOfTraffic(harm.refused()) + from(client));
    }
    if (harm.delayed() > 0) {
      clauses.add("delays " + partOfTraffic(harm.delayed()));
    }
    if (harm.abandoned() > 0) {
      clauses.add("keeps clients waiting until they abandon " + partOfTraffic(harm.abandoned()));
    }
    if (clauses.isEmpty()) {
      clauses.add("has " + waiting + " waiting, but refuses none");
    }
    return of(obstacle, " " + String.join(", and ", clauses));
  }

  String ofCalm(ConfLines lines) {
    String failures =
        present.failed() == 0 ? "" : " while the application fails " + rate(present.failed());
    String traffic =
        present.offered() + present.served() + present.failed() == 0
            ? "No requests are arriving"
            : "Serving %s requests a second%s, and refusing none"
                .formatted(rate(present.served()), failures);
    return now.capacity().bulkheads().stream()
        .filter(bulkhead -> bulkhead.running() > 0)
        .max(comparingDouble(this::usedShare))
        .map(
            fullest -> {
              String name = fullest.rule().name();
              String kind = lines.isDatabase(name) ? "pool" : "bulkhead";
              long percent = Math.round(100 * usedShare(fullest));
              String text = "%s, with %s %s at %d%%".formatted(traffic, kind, name, percent);
              return governed(text, lines.ofBulkhead(name));
            })
        .orElse(traffic + ".");
  }

  /** The Java API's calls are not offered, and a request may end long after it came. */
  private String partOfTraffic(long count) {
    return "%s of %s requests a second"
        .formatted(rate(count), rate(Math.max(count, present.offered())));
  }

  private String rate(long count) {
    double perSecond = present.perSecond(count);
    return String.format(Locale.ROOT, perSecond < 10 ? "%.1f" : "%,.0f", perSecond);
  }

  private double usedShare(BulkheadStatus bulkhead) {
    Pool pool = now.enforcement().pools().get(bulkhead.rule().name());
    return (double) (pool == null ? bulkhead.running() : pool.inUse()) / bulkhead.budget();
  }

  private static String from(Optional<String> client) {
    return client.map(key -> ", mostly from " + key).orElse("");
  }

  private static String governed(String text, @Nullable Line line) {
    if (line == null) {
      return text + ".";
    }
    String where = line.place() == null ? ", which is left to its default," : " at " + line.place();
    return "%s; %s%s governs it.".formatted(text, line.key(), where);
  }
}
