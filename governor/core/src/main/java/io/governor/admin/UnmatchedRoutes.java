package io.governor.admin;

import static java.util.stream.Collectors.joining;

import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Notices a route with a limit or a gate that no request matches, as after a typing mistake. Its
 * tables are keyed by routes, and so bounded by the conf. Thread-safe.
 */
final class UnmatchedRoutes {
  private static final int MANY_REQUESTS = 1000;
  private static final int MOST_NAMED = 5;

  private final LongAdder requests = new LongAdder();
  private final Set<String> matched = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> requestsBefore = new HashMap<>();

  void note(Plan plan) {
    requests.increment();
    for (Route route : plan.routes()) {
      if (!matched.contains(route.name())) {
        matched.add(route.name());
      }
    }
  }

  /**
   * Starts to count for the routes that are new in this policy, and forgets those that are gone.
   */
  synchronized void follow(Policy policy) {
    var names = Set.copyOf(policy.routes().stream().map(Route::name).toList());
    matched.retainAll(names);
    requestsBefore.keySet().retainAll(names);
    long now = requests.sum();
    names.forEach(name -> requestsBefore.putIfAbsent(name, now));
  }

  synchronized Optional<String> notice(Policy policy) {
    long now = requests.sum();
    List<String> unmatched =
        policy.routes().stream()
            .filter(route -> !route.limits().isEmpty() || route.gate() != null)
            .filter(route -> !matched.contains(route.name()))
            .filter(route -> now - requestsBefore.getOrDefault(route.name(), now) >= MANY_REQUESTS)
            .map(Notices::name)
            .toList();
    if (unmatched.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        ("None of over %d requests has matched %s%s, so no limit or gate there has acted. If some"
                + " should have, check the method and the path, which starts with the context path.")
            .formatted(
                MANY_REQUESTS,
                unmatched.stream().limit(MOST_NAMED).collect(joining(" or ")),
                unmatched.size() > MOST_NAMED
                    ? " or " + (unmatched.size() - MOST_NAMED) + " more"
                    : ""));
  }
}
