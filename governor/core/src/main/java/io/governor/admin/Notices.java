package io.governor.admin;

import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Enforcement;
import io.governor.core.cache.CacheRule;
import io.governor.core.cache.MissCause;
import io.governor.core.client.Client;
import io.governor.core.http.Request;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Mistakes in a valid conf that only the traffic reveals, each with its remedy. Thread-safe. */
final class Notices {
  private static final int MOST_LOGGED = 100;

  /**
   * What has been seen under one policy. A reload starts afresh, since it may have fixed the
   * mistake.
   */
  private record Watch(
      Policy policy, UntrustedProxy proxy, UnreadableAddress address, Set<String> logged) {}

  private final Sampler sampler;
  private final UnmatchedRoutes routes = new UnmatchedRoutes();
  private volatile @Nullable Watch watch;

  Notices(DoubleSupplier chance) {
    sampler = new Sampler(chance);
  }

  void inspect(Request request, Client client, Policy policy, Plan plan) {
    Watch current = watchUnder(policy);
    routes.note(plan);
    if (sampler.weigh() > 0) {
      current.proxy().inspect(request, client, policy.clients());
      current.address().inspect(request, client, policy.clients());
    }
  }

  List<String> under(Enforcement enforcement) {
    Watch current = watchUnder(enforcement.policy());
    var notices = new ArrayList<String>();
    current.proxy().notice().ifPresent(notices::add);
    current.address().notice().ifPresent(notices::add);
    routes.notice(enforcement.policy()).ifPresent(notices::add);
    notices.addAll(unsharedRoutes(enforcement));
    return notices;
  }

  /** Call this once a second, on one thread. It logs each notice once under a policy. */
  void tick(Enforcement enforcement, Consumer<String> log) {
    sampler.adjustStride();
    Set<String> logged = watchUnder(enforcement.policy()).logged();
    for (String notice : under(enforcement)) {
      if (logged.size() < MOST_LOGGED && logged.add(notice)) {
        log.accept(notice);
      }
    }
  }

  static String name(Route route) {
    String place = route.origin().toString();
    return "the route \"%s\" at %s"
        .formatted(route.name(), place.substring(place.lastIndexOf(File.separatorChar) + 1));
  }

  @SuppressWarnings("ReferenceEquality") // A reload makes a new policy.
  private Watch watchUnder(Policy policy) {
    Watch current = watch;
    if (current == null || current.policy() != policy) {
      current = new Watch(policy, new UntrustedProxy(), new UnreadableAddress(), new HashSet<>());
      watch = current;
      routes.follow(policy);
    }
    return current;
  }

  private static List<String> unsharedRoutes(Enforcement enforcement) {
    var cached = new HashMap<String, Route>();
    var rules = new HashMap<String, CacheRule>();
    for (Route route : enforcement.policy().routes()) {
      if (route.cache() != null && cached.putIfAbsent(route.name(), route) == null) {
        rules.put(route.name(), route.cache());
      }
    }
    var notices = new ArrayList<String>();
    enforcement
        .cache()
        .missCausesOf(rules)
        .forEach(
            (route, obstacles) -> {
              for (MissCause obstacle : obstacles) {
                notices.add(
                    "The cache shares few pages of %s, because %s. %s."
                        .formatted(
                            name(requireNonNull(cached.get(route))),
                            obstacle.cause(),
                            obstacle.cure()));
              }
            });
    return notices;
  }
}
