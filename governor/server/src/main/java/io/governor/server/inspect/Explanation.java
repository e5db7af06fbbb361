package io.governor.server.inspect;

import static java.util.Objects.requireNonNull;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.Waiting;
import io.governor.core.cache.CacheRule;
import io.governor.core.client.Client;
import io.governor.core.client.Denial;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Units;
import io.governor.core.conf.Words;
import io.governor.core.gate.GateRule;
import io.governor.core.http.Request;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Cost;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a policy makes of one request, layer by layer in the order that it meets them. */
final class Explanation {
  private record Row(String place, String topic, String text) {}

  private final List<Row> rows = new ArrayList<>();
  private final Policy policy;
  private final Request request;
  private final Client client;
  private final Plan plan;

  Explanation(Policy policy, Request request, @Nullable String account) {
    this.policy = policy;
    this.request = request;
    client = policy.clients().identify(request).signedInAs(account);
    plan = policy.planFor(request);
    explain();
  }

  List<String> lines() {
    var lines = new ArrayList<String>();
    lines.add(
        "%s %s from %s%s%s"
            .formatted(
                request.method(),
                request.path(),
                client.address(),
                client.account() == null ? "" : ", account " + client.account(),
                client.proxied() ? ", through a trusted proxy" : ""));
    int width = rows.stream().mapToInt(row -> row.place().length()).max().orElse(0);
    for (Row row : rows) {
      String place = row.place() + " ".repeat(width - row.place().length());
      lines.add("  %s  %-14s  %s".formatted(place, row.topic(), row.text()));
    }
    return lines;
  }

  private void explain() {
    plan.routes().forEach(route -> add(route.origin(), "route", route.name()));
    if (plan.routes().isEmpty()) {
      add(null, "route", "none matches");
    }
    Denial denied = policy.denialOf(request, client);
    if (denied != null) {
      add(denied.origin(), "deny", "refused with 403, also in a dry run");
      return;
    }
    GateRule gate = plan.first(Route::gate);
    if (gate != null) {
      add(gate.origin(), "gate", gate.name() + ": " + gate.describe() + "; the plain path is 404");
    }
    explainLimits();
    Route off = plan.switchedOffBy();
    if (off != null) {
      add(off.origin(), "switched-off", "refused with 503, also in a dry run");
    } else {
      setting("cache", Route::cache, this::describe);
      if (!plan.isExempt()) {
        explainCapacity();
      }
    }
    setting(
        "fallback",
        Route::fallback,
        fallback ->
            fallback.suits(request.method())
                ? "in place of a 503, the route's own answer with " + fallback.reply().status()
                : "not for this method, which must never seem to have worked");
  }

  private void explainLimits() {
    Origin unlimited = policy.clients().unlimited().entryFor(client.address());
    if (plan.isExempt()) {
      setting("exempt", Route::exempt, yes -> "from limits, bulkheads and degradation");
    } else if (unlimited != null) {
      add(unlimited, "unlimited", "no limit applies to this address");
    } else {
      plan.limits(request).forEach(this::explainLimit);
    }
  }

  private void explainLimit(Plan.AppliedLimit applied) {
    LimitRule limit = applied.limit();
    String route = applied.route().name();
    Quota quota = limit.quotaFor(request, client, route);
    var text = new StringBuilder(limit.name());
    text.append(quota.group().isEmpty() ? "" : " for " + quota.group()).append(": " + quota);
    if (limit.key().parts().isEmpty()) {
      text.append(", for everyone together");
    } else {
      text.append(", by %s (%s)".formatted(limit.key(), limit.key().shown(request, client, route)));
    }
    if (applied.cost() == Cost.UNKNOWN) {
      text.append("; a body of unknown length costs the most that can fit");
    } else if (applied.cost() != 1) {
      text.append("; costs " + applied.cost());
      text.append(applied.cost() > quota.capacity() ? ", which never fits: 413" : "");
    }
    text.append(limit.shared() ? "; shared by all nodes" : "");
    text.append(policy.limitsAfterLogin().contains(limit.name()) ? "; checked after login" : "");
    add(limit.origin(), "limit", text + dryRun(limit.mode()));
  }

  private void explainCapacity() {
    setting("under-pressure", Route::underPressure, shedding -> shedding + dryRun(policy.mode()));
    if (plan.first(Route::bulkhead) == null && !policy.databases().isEmpty()) {
      add(
          null,
          "bulkhead",
          "left to learning: that of the pool it is seen to borrow from, or else workers");
    } else {
      BulkheadRule bulkhead = requireNonNull(policy.bulkheads().get(plan.bulkhead()));
      add(bulkhead.origin(), "bulkhead", describe(bulkhead));
    }
    setting("reserve", Route::reserve, permits -> permits + " that no other route may take");
    setting("max", Route::max, permits -> permits + " at once");
    setting("queue", route -> route.waiting().queue(), places -> places + " may wait");
    setting("wait", route -> route.waiting().patience(), Units::show);
    Priority priority = policy.priorityOf(plan, request, client);
    if (priority == plan.priority()) {
      setting("priority", Route::priority, Words::of);
    } else {
      add(null, "priority", Words.of(priority) + ", from a group of this client's");
    }
  }

  private String describe(CacheRule cache) {
    boolean reads = request.method().equals("GET") || request.method().equals("HEAD");
    return reads ? cache.describe() : "not for this method";
  }

  private static String describe(BulkheadRule bulkhead) {
    String size =
        switch (bulkhead.kind()) {
          case EXACT -> bulkhead.size() + " at once";
          case POOL -> "a pool of " + bulkhead.size();
          case ADAPTIVE -> "max auto";
        };
    Waiting waiting = bulkhead.waiting();
    Duration patience = waiting.patience();
    return "%s: %s, queue %s, wait %s%s"
        .formatted(
            bulkhead.name(),
            size,
            waiting.queue() == null ? "auto" : waiting.queue(),
            patience == null ? "auto" : Units.show(patience),
            dryRun(bulkhead.mode()));
  }

  private static String dryRun(Mode mode) {
    return mode == Mode.DRY_RUN ? "; dry run" : "";
  }

  /** A row for the setting, if some route has it, at the line of the route that wins. */
  private <T> void setting(
      String topic, Function<Route, @Nullable T> setting, Function<T, String> words) {
    Route route = plan.routeWith(setting);
    if (route != null) {
      add(route.origin(), topic, words.apply(requireNonNull(setting.apply(route))));
    }
  }

  private void add(@Nullable Origin origin, String topic, String text) {
    rows.add(new Row(origin != null && origin.isWritten() ? origin.toString() : "", topic, text));
  }
}
