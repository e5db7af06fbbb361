package io.governor.core.policy;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.Lane;
import io.governor.core.bulkhead.Priority;
import io.governor.core.http.Request;
import io.governor.core.limit.LimitRule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What applies to a request, from the routes that match it. The limits of all of them apply; for
 * any other setting, the first route that has it wins.
 */
public record Plan(List<Route> routes) {
  /** A limit, the route that names it, and what the request costs there. */
  public record AppliedLimit(LimitRule limit, Route route, long cost) {}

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
  public List<AppliedLimit> limits(Request request) {
    var limits = new ArrayList<AppliedLimit>(2);
    for (Route route : routes) {
      for (LimitRule limit : route.limits()) {
        addOnce(new AppliedLimit(limit, route, route.cost().of(request)), limits);
      }
    }
    for (Route route : routes) {
      if (!route.skippedLimits().isEmpty()) {
        limits.removeIf(applied -> route.skippedLimits().contains(applied.limit()));
      }
    }
    return limits;
  }

  /** The bulkhead that a route names, or else {@code workers}. */
  public String bulkhead() {
    return requireNonNullElse(first(Route::bulkhead), BulkheadRule.WORKERS);
  }

  /** Which routes' numbers apply. The lane is named for the route of the first that does. */
  public Lane lane() {
    String reserveOf = nameOfRouteWith(Route::reserve);
    String maxOf = nameOfRouteWith(Route::max);
    String queueOf = nameOfRouteWith(route -> route.waiting().queue());
    String name = reserveOf != null ? reserveOf : maxOf != null ? maxOf : queueOf;
    name = name != null ? name : nameOfRouteWith(Route::bulkhead);
    name = name != null ? name : nameOfRouteWith(route -> route.waiting().patience());
    if (name == null) {
      return Lane.LEARNED;
    }
    Duration patience = first(route -> route.waiting().patience());
    return new Lane(name, first(Route::bulkhead), maxOf, reserveOf, queueOf, patience);
  }

  private @Nullable String nameOfRouteWith(Function<Route, ?> setting) {
    Route route = routeWith(setting);
    return route == null ? null : route.name();
  }

  private static void addOnce(AppliedLimit applied, List<AppliedLimit> limits) {
    for (int i = 0; i < limits.size(); i++) {
      if (limits.get(i).limit().name().equals(applied.limit().name())) {
        if (applied.cost() > limits.get(i).cost()) {
          limits.set(i, applied);
        }
        return;
      }
    }
    limits.add(applied);
  }
}
