package io.governor.admin;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells what in the conf governs a thing, and where that stands. */
final class ConfLines {
  /** A key or a route, and its place, such as {@code governor.conf:12}; null if it is left out. */
  record Line(String key, @Nullable String place) {}

  private final Policy policy;
  private final Map<String, Setting> settings;
  private final String folder;

  ConfLines(Observed system, Policy policy) {
    this.policy = policy;
    settings = system.conf().flattened();
    String file = system.confStatus().file();
    folder = file.substring(0, file.lastIndexOf(File.separatorChar) + 1);
  }

  Line of(Cause cause) {
    String rule = cause.rule();
    Origin origin = cause.originIn(policy).orElse(null);
    return switch (cause.layer()) {
      case CONNECTION -> ofServer(rule);
      case DENY_LIST -> ofKey(rule);
      case GATE -> line("gates." + rule, origin);
      case LIMIT -> line("limits." + rule, origin);
      case ROUTE, SWITCH, CACHE, DEGRADATION -> line(route(rule), origin);
      case BULKHEAD, POOL -> ofBulkhead(rule);
    };
  }

  Line ofBulkhead(String name) {
    return Optional.ofNullable(policy.bulkheads().get(name))
        .map(this::of)
        .orElseGet(() -> new Line("bulkheads." + name, null));
  }

  /** The bulkhead's size; or else its block, where the size would go. */
  Line of(BulkheadRule bulkhead) {
    boolean pooled = bulkhead.kind() == BulkheadRule.Kind.POOL;
    String block = (pooled ? "databases." : "bulkheads.") + bulkhead.name();
    Line size = ofKey(block + (pooled ? ".pool" : ".max"));
    boolean hasBlock = settings.keySet().stream().anyMatch(key -> key.startsWith(block + "."));
    return size.place() == null && hasBlock ? line(block, bulkhead.origin()) : size;
  }

  /** The first route with this match that has the setting. */
  Line ofRoute(String match, Function<Route, ?> setting) {
    Optional<Route> route =
        policy.routes().stream()
            .filter(each -> each.name().equals(match) && setting.apply(each) != null)
            .findFirst();
    return line(route(match), route.map(Route::origin).orElse(null));
  }

  /** One of the server's gauges, or a key of the {@code server} block. */
  Line ofServer(String name) {
    return ofKey(
        switch (name) {
          case "connections" -> "server.max-connections";
          case "threads", "backlog" -> "server.max-threads";
          case "uploads" -> "bulkheads.workers.max"; // They get a fixed part of the workers.
          default -> "server." + name;
        });
  }

  private Line ofKey(String key) {
    Setting setting = settings.get(key);
    return line(key, setting == null ? null : setting.origin());
  }

  /** The place as an operator in the conf's folder would name it; null if nothing is written. */
  @Nullable String place(@Nullable Origin origin) {
    if (origin == null || !origin.isWritten()) {
      return null;
    }
    String place = origin.toString();
    return place.startsWith(folder) ? place.substring(folder.length()) : place;
  }

  private Line line(String key, @Nullable Origin origin) {
    return new Line(key, place(origin));
  }

  private static String route(String match) {
    return "the route \"" + match + "\"";
  }
}
