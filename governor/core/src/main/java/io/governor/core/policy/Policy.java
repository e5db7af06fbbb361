package io.governor.core.policy;

import static java.util.Collections.unmodifiableMap;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.RouteBounds;
import io.governor.core.cache.OrdinaryHeaders;
import io.governor.core.client.AccountSource;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.client.Denial;
import io.governor.core.client.Group;
import io.governor.core.client.KeyPart;
import io.governor.core.conf.Block;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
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

  /** The top-level keys that a policy is read from. */
  public static final List<String> KEYS =
      List.of(
          "mode",
          "pressure",
          "secret",
          "overload-status",
          "pages",
          "clients",
          "groups",
          "databases",
          "bulkheads",
          "limits",
          "gates",
          RoomRule.NAME,
          "routes");

  /**
   * Reads a policy from the top of a conf.
   *
   * @param providedPools the sizes, by name, of pools that the application brings
   * @param dryRun whether to read it as if it said {@code mode = dry-run}
   */
  public static Policy read(Block conf, Map<String, Integer> providedPools, boolean dryRun) {
    Mode written = Mode.ENFORCE.unlessSetIn(conf);
    Mode mode = dryRun ? Mode.DRY_RUN : written;
    Map<String, Group> groups = named(conf, "groups", Group::read);
    Map<String, LimitRule> limits =
        named(conf, "limits", (name, s) -> LimitRule.read(name, s, mode, groups));
    Map<String, GateRule> gates = named(conf, "gates", GateRule::read);
    Map<String, DatabaseRule> databases = readDatabases(conf, mode, providedPools);
    Map<String, BulkheadRule> bulkheads = readBulkheads(conf, mode, databases);
    List<Route> routes =
        conf.list("routes").stream().map(s -> Route.read(s, limits, gates, bulkheads)).toList();
    Clients clients = Clients.read(conf.section("clients"));
    List<Group> denied =
        groups.values().stream().filter(group -> group.deniedAt() != null).toList();
    List<String> identityHeaders = identityHeaders(clients, limits, denied);
    int overloadStatus = conf.find("overload-status").map(s -> s.count(400, 599)).orElse(503);
    var policy =
        new Policy(
            mode,
            conf.find("pressure").map(s -> s.choice(Pressure.class)).orElse(Pressure.AUTO),
            conf.find("secret").map(Secret::read).orElse(null),
            Pages.read(conf.section("pages"), overloadStatus),
            clients,
            denied,
            groups.values().stream().filter(group -> group.priority() != null).toList(),
            databases,
            bulkheads,
            limits,
            clients.account().isLate() ? needingAccount(limits) : Set.of(),
            limits.values().stream().filter(limit -> limit.ban() != null).toList(),
            gates,
            RoomRule.read(conf.section(RoomRule.NAME), mode),
            identityHeaders,
            loginHeaders(identityHeaders),
            routes.stream().anyMatch(route -> route.cache() != null),
            routes,
            new RouteTable<>(routes, Route::match));
    bulkheads.values().forEach(policy::checkReserves);
    gates.values().forEach(policy::checkUsed);
    return policy;
  }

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

  private void checkReserves(BulkheadRule bulkhead) {
    int reserved = reservedIn(bulkhead.name());
    if (reserved > bulkhead.size()) {
      throw new ConfException(
          bulkhead.origin(),
          "routes reserve %d permits of bulkhead %s, which has %d"
              .formatted(reserved, bulkhead.name(), bulkhead.size()));
    }
  }

  private void checkUsed(GateRule gate) {
    List<Route> naming = routes.stream().filter(route -> gate.equals(route.gate())).toList();
    if (naming.stream().noneMatch(route -> gate.equals(planForAllOf(route).first(Route::gate)))) {
      String cause =
          naming.isEmpty()
              ? "no route has gate = " + gate.name()
              : "an earlier route gives its requests to another gate";
      throw new ConfException(
          gate.origin(), "gates.%s: protects nothing, since %s".formatted(gate.name(), cause));
    }
  }

  private static Set<String> needingAccount(Map<String, LimitRule> limits) {
    return limits.values().stream()
        .filter(limit -> keyPartsOf(limit).anyMatch(part -> part.kind() == KeyPart.Kind.ACCOUNT))
        .map(LimitRule::name)
        .collect(toUnmodifiableSet());
  }

  private static List<String> identityHeaders(
      Clients clients, Map<String, LimitRule> limits, List<Group> denied) {
    Stream<String> ofRules =
        Stream.concat(
                limits.values().stream().flatMap(Policy::keyPartsOf),
                denied.stream().map(Group::key))
            .filter(part -> part.kind() == KeyPart.Kind.HEADER)
            .map(KeyPart::name);
    AccountSource account = clients.account();
    return Stream.concat(ofRules, account.isLate() ? Stream.empty() : Stream.of(account.name()))
        .distinct()
        .toList();
  }

  private static List<String> loginHeaders(List<String> identityHeaders) {
    return identityHeaders.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .filter(name -> !OrdinaryHeaders.contains(name) && !name.equals("cookie"))
        .toList();
  }

  private static Stream<KeyPart> keyPartsOf(LimitRule limit) {
    return Stream.concat(limit.key().parts().stream(), limit.groups().stream().map(Group::key));
  }

  private static Map<String, DatabaseRule> readDatabases(
      Block conf, Mode mode, Map<String, Integer> providedPools) {
    var databases =
        new LinkedHashMap<>(
            named(
                conf,
                "databases",
                (name, s) -> DatabaseRule.read(name, s, mode, providedPools.get(name))));
    providedPools.forEach(
        (name, size) ->
            databases.computeIfAbsent(
                name,
                absent ->
                    DatabaseRule.read(
                        name, conf.section("databases").emptyChild(name), mode, size)));
    return unmodifiableMap(databases);
  }

  private static Map<String, BulkheadRule> readBulkheads(
      Block conf, Mode mode, Map<String, DatabaseRule> databases) {
    var bulkheads = new LinkedHashMap<String, BulkheadRule>();
    bulkheads.put(
        BulkheadRule.WORKERS, BulkheadRule.workers(conf.section("bulkheads").origin(), mode));
    bulkheads.putAll(named(conf, "bulkheads", (name, s) -> BulkheadRule.read(name, s, mode)));
    for (DatabaseRule database : databases.values()) {
      if (bulkheads.put(database.name(), database.bulkhead()) != null) {
        throw new ConfException(
            database.bulkhead().origin(),
            "databases.%s: a database is a bulkhead too, and the name %<s is taken by another"
                .formatted(database.name()));
      }
    }
    return unmodifiableMap(bulkheads);
  }

  private static <T> Map<String, T> named(
      Block conf, String key, BiFunction<String, Setting, T> reader) {
    var rules = new LinkedHashMap<String, T>();
    conf.section(key).named().forEach((name, s) -> rules.put(name, reader.apply(name, s)));
    return unmodifiableMap(rules);
  }
}
