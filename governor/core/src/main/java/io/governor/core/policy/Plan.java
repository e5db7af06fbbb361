package io.governor.core.policy;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.LaneRule;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.Waiting;
import io.governor.core.http.Request;
import io.governor.core.limit.LimitRule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What applies to a request, from the routes that match it. The limits of all of them apply; for
 * any other setting, the first route that has it wins.
 */
public record Plan(List<Route> routes) {
  /**
   * A lane is named for the route that gives the first of these. A reserve is one route's alone; a
   * max or a queue bounds all that its route matches together; a wait is each request's own.
   */
  private static final List<Function<Route, @Nullable Object>> LANE_SETTINGS =
      List.of(
          Route::reserve,
          Route::max,
          route -> route.waiting().queue(),
          Route::bulkhead,
          route -> route.waiting().patience());

  /** A limit, the route that names it, and what the request costs there. */
  public record Toll(LimitRule limit, Route route, long cost) {}

  /** The first route that has the setting. */
  public @Nullable Route routeWith(Function<Route, ?> setting) {
    for (int i = 0; i < routes.size(); i++) {
      if (setting.apply(routes.get(i)) != null) {
        return routes.get(i);
      }
    }
    return null;
  }

  /** The setting of the first route that has it. */
  public <T> @Nullable T first(Function<Route, @Nullable T> setting) {
    Route route = routeWith(setting);
    return route == null ? null : setting.apply(route);
  }

  public boolean isExempt() {
    return Boolean.TRUE.equals(first(Route::exempt));
  }

  /** The route that switches the request off, unless an earlier one exempts it. */
  public @Nullable Route switchedOffBy() {
    Route decider =
        routeWith(
            route ->
                route.switchedOff() != null || Boolean.TRUE.equals(route.exempt()) ? route : null);
    return decider != null && Boolean.TRUE.equals(decider.switchedOff()) ? decider : null;
  }

  public Priority priority() {
    return requireNonNullElse(first(Route::priority), Priority.NORMAL);
  }

  /** Each limit that no route skips, once, at the highest cost that a route gives it. */
  public List<Toll> tolls(Request request) {
    var tolls = new ArrayList<Toll>(2);
    for (Route route : routes) {
      for (LimitRule limit : route.limits()) {
        addOnce(new Toll(limit, route, route.cost().of(request)), tolls);
      }
    }
    for (Route route : routes) {
      if (!route.skippedLimits().isEmpty()) {
        tolls.removeIf(toll -> route.skippedLimits().contains(toll.limit()));
      }
    }
    return tolls;
  }

  /** The name of the bulkhead that {@link #lane} lies in. */
  public String bulkhead() {
    return requireNonNullElse(first(Route::bulkhead), BulkheadRule.WORKERS);
  }

  /** The lane that the conf gives the request, or null if that is left to learning. */
  public @Nullable LaneRule lane() {
    Route owner = null;
    for (int i = 0; owner == null && i < LANE_SETTINGS.size(); i++) {
      owner = routeWith(LANE_SETTINGS.get(i));
    }
    if (owner == null) {
      return null;
    }
    return new LaneRule(
        owner.name(),
        requireNonNullElse(first(Route::reserve), 0),
        requireNonNullElse(first(Route::max), LaneRule.NO_MAX),
        new Waiting(first(r -> r.waiting().queue()), first(r -> r.waiting().patience())),
        priority());
  }

  private static void addOnce(Toll toll, List<Toll> tolls) {
    for (int i = 0; i < tolls.size(); i++) {
      if (tolls.get(i).limit().name().equals(toll.limit().name())) {
        if (toll.cost() > tolls.get(i).cost()) {
          tolls.set(i, toll);
        }
        return;
      }
    }
    tolls.add(toll);
  }
}
