package io.governor.server.inspect;

import io.governor.core.client.KeyPart.Kind;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Policy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The outcome of a replay, in words. */
final class Report {
  private final List<String> lines = new ArrayList<>();
  private final Policy policy;
  private final Replay replay;
  private final MissingFields gaps;
  private final boolean mostlyProxies;
  private final int top;

  private Report(Policy policy, Replay replay, MissingFields gaps, boolean mostlyProxies, int top) {
    this.policy = policy;
    this.replay = replay;
    this.gaps = gaps;
    this.mostlyProxies = mostlyProxies;
    this.top = top;
  }

  /**
   * The report, which names so many of the clients that each rule refused most.
   *
   * @param mostlyProxies whether most requests counted as a trusted proxy's own
   */
  static List<String> of(
      Policy policy,
      Replay replay,
      LogReading reading,
      MissingFields gaps,
      boolean mostlyProxies,
      int top) {
    var report = new Report(policy, replay, gaps, mostlyProxies, top);
    report.addTotals(reading);
    if (replay.denied.refused() > 0) {
      report.add("%n%s", String.join(", ", replay.denyingRules));
      report.addScore(replay.denied, "");
    }
    policy.limits().values().forEach(report::addLimit);
    for (LimitRule limit : policy.banningLimits()) {
      report.add("%nlimit %s (%s): %s", limit.name(), limit.origin(), String.valueOf(limit.ban()));
      report.addScore(replay.bansOf(limit), "");
    }
    if (policy.limits().isEmpty()) {
      report.add("The conf has no limits.");
    }
    return report.lines;
  }

  private void addTotals(LogReading reading) {
    Timeline timeline = reading.timeline;
    add(
        "%s from %s to %s; %,d would have been refused (%s).",
        count(replay.requests(), "request"),
        Instant.ofEpochSecond(timeline.firstSecond()),
        Instant.ofEpochSecond(timeline.lastSecond()),
        replay.refused(),
        percent(replay.refused(), replay.requests()));
    if (reading.unreadable() > 0) {
      add("%s could not be read: %s.", count(reading.unreadable(), "line"), reading.firstProblem());
    }
    if (timeline.playedLate() + timeline.leftOut() > 0) {
      add(
          "%s left out and %,d played late, too far out of order: give each log as an argument of its own.",
          count(timeline.leftOut(), "line"), timeline.playedLate());
    }
    if (gaps.lacksHosts()) {
      add("The log has no host, so no request matched a route that names one.");
    }
    if (mostlyProxies) {
      add(
          "Most requests came from a trusted proxy, and the log has no %s for them. They count as the proxy's own.",
          policy.clients().addressHeader());
    }
  }

  private void addLimit(LimitRule limit) {
    addQuota(limit, limit.quota());
    limit.groups().forEach(group -> addQuota(limit, limit.quotaOf(group.name())));
    gaps.of(limit)
        .forEach(
            part ->
                add("  Mind that the log has no %s, so no request is taken to have one.", part));
    if (limit.failures() != null) {
      add("  Mind that count is not judged, so every request is taken for a failure.");
    }
    if (limit.key().has(Kind.ACCOUNT)) {
      add("  Mind that the account is the log's user, or else the address.");
    }
    if (gaps.lacksLengths()
        && policy.routes().stream()
            .anyMatch(r -> r.limits().contains(limit) && r.cost().fixed() == 0)) {
      add("  Mind that the log has no content-length, so such a cost is taken to be 1.");
    }
  }

  private void addQuota(LimitRule limit, Quota quota) {
    String group = quota.group().isEmpty() ? "" : " for " + quota.group();
    add("%nlimit %s%s (%s): %s, by %s", limit.name(), group, limit.origin(), quota, limit.key());
    if (quota.concurrent() > 0) {
      add("  Mind that a log does not tell how long a request ran, so concurrent is not judged.");
    }
    Replay.Result result = replay.resultOf(quota);
    RequiredRates required = result == null ? null : result.required();
    if (result == null) {
      add("  No request came under it.");
    } else if (required != null) {
      String about = required.isSample() ? "about " : "";
      addScore(result.score(), format(" of %s%,d", about, required.clients()));
      if (tellsClientsApart(limit)) {
        add("  To spare 99.9%% of clients: %s%s", about, required.sparingNearlyAll());
      } else {
        add("  No rate is suggested, since the log does not tell this limit's clients apart.");
      }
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

  /** A rate that suits a proxy, or all keys taken for one, would be far too high for a client. */
  private boolean tellsClientsApart(LimitRule limit) {
    boolean byAddress = limit.key().has(Kind.ADDRESS) || limit.key().has(Kind.ACCOUNT);
    return !(mostlyProxies && byAddress) && gaps.of(limit).noneMatch(limit.key().parts()::contains);
  }

  private static String count(long number, String thing) {
    return format("%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  private static String percent(long part, long whole) {
    return format("%.2f%%", 100.0 * (double) part / (double) Math.max(1, whole));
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
