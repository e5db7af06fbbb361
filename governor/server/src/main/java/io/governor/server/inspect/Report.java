package io.governor.server.inspect;

import io.governor.core.client.Group;
import io.governor.core.client.KeyPart;
import io.governor.core.client.KeyPart.Kind;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Policy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The outcome of a replay, in words. */
final class Report {
  private static final Set<String> LOGGED_HEADERS = Set.of("referer", "user-agent");

  private final List<String> lines = new ArrayList<>();
  private final Policy policy;
  private final Replay replay;
  private final int top;

  private Report(Policy policy, Replay replay, int top) {
    this.policy = policy;
    this.replay = replay;
    this.top = top;
  }

  /** The report, which names so many of the clients that each rule refused most. */
  static List<String> of(Policy policy, Replay replay, LogReading reading, int top) {
    var report = new Report(policy, replay, top);
    report.addTotals(reading);
    if (replay.denied.refused() > 0) {
      report.add("%nclients.deny");
      report.addScore(replay.denied, "");
    }
    policy.limits().values().forEach(report::addLimit);
    if (policy.limits().isEmpty()) {
      report.add("The conf has no limits.");
    }
    return report.lines;
  }

  private void addTotals(LogReading reading) {
    add(
        "%s from %s to %s; %,d would have been refused (%s).",
        count(replay.requests(), "request"),
        Instant.ofEpochSecond(reading.firstSecond()),
        Instant.ofEpochSecond(reading.lastSecond()),
        replay.refused(),
        percent(replay.refused(), replay.requests()));
    if (reading.unreadable() > 0) {
      add("%s could not be read: %s.", count(reading.unreadable(), "line"), reading.firstProblem());
    }
    if (reading.late() > 0) {
      add(
          "%s left out, too far out of order: give older logs first.",
          count(reading.late(), "line"));
    }
  }

  private void addLimit(LimitRule limit) {
    addQuota(limit, limit.quota());
    limit.groups().forEach(group -> addQuota(limit, limit.quotaOf(group.name())));
    Stream.concat(limit.key().parts().stream(), limit.groups().stream().map(Group::key))
        .filter(Report::isMissingFromLogs)
        .distinct()
        .forEach(
            part -> add("  Mind that a log has no %s, so no request is taken to have one.", part));
    if (limit.key().has(Kind.ACCOUNT)) {
      add("  Mind that the account is the log's user, or else the address.");
    }
    if (limit.key().has(Kind.HOST)) {
      add("  Mind that a log has no host, so all requests are taken to have the same.");
    }
    if (policy.routes().stream()
        .anyMatch(r -> r.limits().contains(limit) && r.cost().fixed() == 0)) {
      add("  Mind that a log has no content-length, so such a cost is taken to be 1.");
    }
  }

  private void addQuota(LimitRule limit, Quota quota) {
    String group = quota.group().isEmpty() ? "" : " for " + quota.group();
    add("%nlimit %s%s (%s): %s, by %s", limit.name(), group, limit.origin(), quota, limit.key());
    if (quota.concurrent() > 0) {
      add("  Mind that a log does not tell how long a request ran, so concurrent is not judged.");
    }
    Replay.Result result = replay.resultOf(quota);
    Needs needs = result == null ? null : result.needs();
    if (result == null) {
      add("  No request came under it.");
    } else if (needs != null) {
      String about = needs.isSample() ? "about " : "";
      addScore(result.score(), format(" of %s%,d", about, needs.clients()));
      add("  To spare 99.9%% of clients: %s%s", about, needs.sparingNearlyAll());
    }
  }

  private void addScore(Score score, String ofAllClients) {
    add(
        "  Refused %,d of %s (%s). Clients refused: %s%,d%s.",
        score.refused(),
        count(score.requests(), "request"),
        percent(score.refused(), score.requests()),
        score.isForgetful() ? "at least " : "",
        score.clients(),
        ofAllClients);
    score.mostRefused(top).forEach(client -> add("  %,10d  %s", client.requests, client.name));
  }

  private static boolean isMissingFromLogs(KeyPart part) {
    return part.kind() == Kind.COOKIE
        || (part.kind() == Kind.HEADER && !LOGGED_HEADERS.contains(part.name()));
  }

  private static String count(long number, String thing) {
    return format("%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  private static String percent(long part, long whole) {
    return format("%.2f%%", 100.0 * (double) part / (double) whole);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not on the class path.
  private void add(String format, Object... values) {
    lines.add(format(format, values));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
