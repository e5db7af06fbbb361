package io.governor.core.policy;

import static java.util.Collections.unmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.cache.OrdinaryHeaders;
import io.governor.core.client.AccountSource;
import io.governor.core.client.Clients;
import io.governor.core.client.Group;
import io.governor.core.client.KeyPart;
import io.governor.core.conf.Block;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Setting;
import io.governor.core.gate.GateRule;
import io.governor.core.gate.Secret;
import io.governor.core.limit.LimitRule;
import io.governor.core.page.Pages;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.route.RouteTable;
import io.governor.core.visitor.RoomRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Makes a {@link Policy} of a conf, and checks that its rules fit each other. */
public final class PolicyReader {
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

  private PolicyReader() {}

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
    bulkheads.values().forEach(bulkhead -> checkReserves(bulkhead, policy));
    gates.values().forEach(gate -> checkUsed(gate, policy));
    return policy;
  }

  private static void checkReserves(BulkheadRule bulkhead, Policy policy) {
    int reserved = policy.reservedIn(bulkhead.name());
    if (reserved > bulkhead.size()) {
      throw new ConfException(
          bulkhead.origin(),
          "routes reserve %d permits of bulkhead %s, which has %d"
              .formatted(reserved, bulkhead.name(), bulkhead.size()));
    }
  }

  private static void checkUsed(GateRule gate, Policy policy) {
    List<Route> naming =
        policy.routes().stream().filter(route -> gate.equals(route.gate())).toList();
    if (naming.stream()
        .noneMatch(route -> gate.equals(policy.planForAllOf(route).first(Route::gate)))) {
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
                limits.values().stream().flatMap(PolicyReader::keyPartsOf),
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
