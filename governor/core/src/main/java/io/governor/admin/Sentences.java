package io.governor.admin;

import static java.util.Comparator.comparingDouble;

import io.governor.admin.ConfLines.Line;
import io.governor.admin.Obstacle.CardId;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Pool;
import io.governor.core.visitor.RoomStatus;
import java.text.NumberFormat;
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

  /** The obstacle, what it does, its heaviest load, and its line. */
  static String of(Obstacle obstacle, String what) {
    FlowStatus flow = obstacle.heaviestFlow();
    String heaviestFlow = flow == null ? "" : "; the heaviest load is " + FlowNames.of(flow);
    return governed(obstacle.subject() + what + heaviestFlow, obstacle.line());
  }

  /** What it means for requests that Redis is out of reach, as the end of a sentence. */
  static String effectOfRedisOutage(Policy policy) {
    return ", so this node keeps to its share of each shared limit"
        + (policy.gates().isEmpty() ? "" : ", and gated routes answer 503");
  }

  String ofOutage(Obstacle outage) {
    return of(
        outage,
        outage.cardId().equals(CardId.REDIS)
            ? effectOfRedisOutage(now.enforcement().policy())
            : ", so requests that need it get 503");
  }

  String ofShedding(Obstacle obstacle, long shed) {
    return of(obstacle, " has degradation refuse " + partOfTraffic(shed));
  }

  String ofWaitingRoom(Obstacle obstacle) {
    RoomStatus room = now.room();
    String what =
        " has %d in line, and lets in %d a second"
            .formatted(room.waiting(), room.entriesPerSecond());
    return room.shortOf() == null
        ? of(obstacle, what)
        : obstacle.subject() + what + ", for want of " + room.shortOf() + ".";
  }

  String ofDryRun(Obstacle obstacle, Impact impact, Optional<String> client) {
    return "Dry run: "
        + of(
            obstacle,
            " would refuse " + partOfTraffic(impact.wouldRefuse()) + from(client, obstacle));
  }

  String ofImpact(Obstacle obstacle, Impact impact, int waiting, Optional<String> client) {
    var clauses = new ArrayList<String>();
    if (impact.refused() > 0) {
      clauses.add("refuses " + partOfTraffic(impact.refused()) + from(client, obstacle));
    }
    if (impact.delayed() > 0) {
      clauses.add("delays " + amount(impact.delayed(), clauses.isEmpty()));
    }
    if (impact.abandoned() > 0) {
      clauses.add(
          "keeps clients waiting until they abandon "
              + amount(impact.abandoned(), clauses.isEmpty()));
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
            : "Serving %s%s, and refusing none"
                .formatted(requestsASecond(present.served()), failures);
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

  /** Only a sentence's first figure is given as a part of all traffic. */
  private String amount(long count, boolean isFirst) {
    return isFirst ? partOfTraffic(count) : rate(count) + " a second";
  }

  /**
   * The total is the larger of the requests that arrived and those that ended. More end than arrive
   * when a long queue is refused at once, and calls of the Java API are never counted as arrivals.
   */
  private String partOfTraffic(long count) {
    long ended =
        present.served()
            + present.refused(Cause::isEnforced)
            + present.failed()
            + present.abandoned();
    return rate(count)
        + " of "
        + requestsASecond(Math.max(count, Math.max(ended, present.offered())));
  }

  private String requestsASecond(long count) {
    String rate = rate(count);
    return rate + (rate.equals("1") ? " request" : " requests") + " a second";
  }

  private String rate(long count) {
    double perSecond = present.perSecond(count);
    NumberFormat format = NumberFormat.getInstance(Locale.ROOT);
    format.setMaximumFractionDigits(perSecond < 10 ? 1 : 0);
    return format.format(perSecond);
  }

  private double usedShare(BulkheadStatus bulkhead) {
    Pool pool = now.enforcement().pools().get(bulkhead.rule().name());
    return (double) (pool == null ? bulkhead.running() : pool.inUse()) / bulkhead.budget();
  }

  /** The sentence names one client at most, so this is left out if the heaviest flow names one. */
  private static String from(Optional<String> client, Obstacle obstacle) {
    FlowStatus heaviestFlow = obstacle.heaviestFlow();
    return client
        .filter(key -> heaviestFlow == null || !heaviestFlow.outlier().isGreedy())
        .map(key -> ", mostly from " + key)
        .orElse("");
  }

  private static String governed(String text, @Nullable Line line) {
    if (line == null) {
      return text + ".";
    }
    String unwritten = line.inConf() ? ", which is left to its default," : "";
    String where = line.place() == null ? unwritten : " at " + line.place();
    return "%s; %s%s governs it.".formatted(text, line.key(), where);
  }
}
