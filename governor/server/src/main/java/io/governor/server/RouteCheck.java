package io.governor.server;

import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import io.governor.queue.table.QueueRule;
import io.governor.runtime.Conf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Warns of rules that are valid, but that no request will meet. */
final class RouteCheck {
  private RouteCheck() {}

  static List<String> of(Conf conf, List<App> apps) {
    var warnings = new ArrayList<String>();
    for (Route route : conf.policy().routes()) {
      String warning = "Warning: %s: route \"%s\" ".formatted(route.origin(), route.match());
      if (!apps.isEmpty() && apps.stream().noneMatch(app -> route.match().reaches(app.path()))) {
        warnings.add(
            warning
                + "lies in no application: a match starts with the context path, such as "
                + apps.get(0).path());
      }
      Route giver = conf.policy().planForAllOf(route).routeWith(Route::bulkhead);
      if (route.bulkhead() != null && giver != null && !route.bulkhead().equals(giver.bulkhead())) {
        warnings.add(
            warning + "never gets its bulkhead, since \"%s\" comes first".formatted(giver.match()));
      }
    }
    warnings.addAll(unusedLimits(conf));
    return warnings;
  }

  private static List<String> unusedLimits(Conf conf) {
    Policy policy = conf.policy();
    var used = new HashSet<String>();
    policy.routes().forEach(route -> route.limits().forEach(limit -> used.add(limit.name())));
    conf.queues().stream().map(QueueRule::pace).filter(Objects::nonNull).forEach(used::add);
    return policy.limits().values().stream()
        .filter(limit -> !used.contains(limit.name()))
        .map(
            limit ->
                "Warning: %s: no route names limit %s, so it applies only to calls of the Java API"
                    .formatted(limit.origin(), limit.name()))
        .toList();
  }
}
