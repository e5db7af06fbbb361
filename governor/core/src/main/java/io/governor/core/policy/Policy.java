package io.governor.core.policy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.RouteBounds;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.client.Denial;
import io.governor.core.client.Group;
import io.governor.core.client.KeyPart;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.gate.GateRule;
import io.governor.core.gate.Secret;
import io.governor.core.http.Request;
import io.governor.core.limit.LimitRule;
import io.governor.core.page.Pages;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.route.RouteTable;
import io.governor.core.route.UndecidedException;
import io.governor.core.visitor.RoomRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every rule of a conf. Immutable: a reload replaces it whole.
 *
 * @param bulkheads the named ones, those of the databases, and {@code workers}
 * @param limitsAfterLogin the limits that need an account which only the application can tell
 * @param identityHeaders those that the account, limits and groups are read from
 * @param loginHeaders those of them that may be logins, and so make a request personal for the
 *     cache
 * @param caches whether any route does
 */
public record Policy(
    Mode mode,
    Pressure pressure,
    @Nullable Secret secret,
    Pages pages,
    Clients clients,
    List<Group> deniedGroups,
    List<Group> groupsWithPriority,
    Map<String, DatabaseRule> databases,
    Map<String, BulkheadRule> bulkheads,
    Map<String, LimitRule> limits,
    Set<String> limitsAfterLogin,
    List<LimitRule> banningLimits,
    Map<String, GateRule> gates,
    RoomRule waitingRoom,
    List<String> identityHeaders,
    List<String> loginHeaders,
    boolean caches,
    List<Route> routes,
    RouteTable<Route> routeTable) {

  public static final Plan NO_ROUTES = new Plan(List.of());

  /** What applies to a request: nothing, if it will be refused because its routes are undecided. */
  public Plan planFor(Request request) {
    try {
      return decidedPlanFor(request);
    } catch (UndecidedException e) {
      return NO_ROUTES;
    }
  }

  /**
   * What applies to a request.
   *
   * @throws UndecidedException if a regular expression would take too long
   */
  public Plan decidedPlanFor(Request request) {
    return new Plan(routeTable.matching(request));
  }

  /** What denies the client, as far as its account is known. */
  public @Nullable Denial denialOf(Request request, Client client) {
    Origin listed = clients.deny().entryFor(client.address());
    if (listed != null) {
      return new Denial("clients.deny", listed);
    }
    for (Group group : deniedGroups) {
      if (group.includes(request, client, "")) {
        return new Denial("groups." + group.name() + ".deny", requireNonNull(group.deniedAt()));
      }
    }
    return null;
  }

  /** Whether some accounts are denied that only the application's login can tell. */
  public boolean deniesAfterLogin() {
    return !deniedGroups.isEmpty()
        && clients.account().isLate()
        && deniedGroups.stream().anyMatch(group -> group.key().kind() == KeyPart.Kind.ACCOUNT);
  }

  /** The limits that the client must pay for a request. */
  public List<Plan.AppliedLimit> limitsFor(Plan plan, Request request, Client client) {
    boolean spared = plan.isExempt() || clients.unlimited().contains(client.address());
    return spared ? List.of() : plan.limits(request);
  }

  /** The higher of the route's priority and the client's groups', but a low route stays low. */
  public Priority priorityOf(Plan plan, Request request, Client client) {
    Priority ofRoute = plan.first(Route::priority);
    Priority highest = ofRoute;
    for (int i = 0; ofRoute != Priority.LOW && i < groupsWithPriority.size(); i++) {
      Group group = groupsWithPriority.get(i);
      Priority given = requireNonNull(group.priority());
      String route = plan.routes().isEmpty() ? "" : plan.routes().get(0).name();
      if ((highest == null || given.isAbove(highest)) && group.includes(request, client, route)) {
        highest = given;
      }
    }
    return requireNonNullElse(highest, Priority.NORMAL);
  }

  /** The numbers that routes write. A reserve that an earlier route overrides is left out. */
  public List<RouteBounds> routeBounds() {
    var bounds = new ArrayList<RouteBounds>();
    for (Route route : routes) {
      Integer queue = route.waiting().queue();
      if (route.max() != null || route.reserve() != null || queue != null) {
        Plan plan = planForAllOf(route);
        Integer reserve = route.equals(plan.routeWith(Route::reserve)) ? route.reserve() : null;
        bounds.add(new RouteBounds(route.name(), plan.bulkhead(), route.max(), reserve, queue));
      }
    }
    return bounds;
  }

  public int reservedIn(String bulkhead) {
    return routeBounds().stream()
        .filter(bounds -> bounds.bulkhead().equals(bulkhead))
        .mapToInt(bounds -> requireNonNullElse(bounds.reserve(), 0))
        .sum();
  }

  /** What applies to every request of a route: it may leave its bulkhead to a wider one. */
  public Plan planForAllOf(Route route) {
    return new Plan(routeTable.covering(route.match()));
  }
}
