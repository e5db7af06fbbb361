package io.governor.spring;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.core.env.Environment;

/** Boot's properties for the numbers that Governor's budget sets too. */
record BootConnectorProperties(Environment environment) {
  private static final Map<String, String> CONF_KEYS =
      Map.of(
          "server.tomcat.accept-count", "server.accept-count",
          "server.tomcat.max-connections", "server.max-connections",
          "server.tomcat.threads.max", "server.max-threads");

  /** A warning for each property that the application has set, and that Governor overrides. */
  List<String> overridden(boolean setsThreads) {
    return CONF_KEYS.keySet().stream()
        .filter(environment::containsProperty)
        .filter(property -> setsThreads || !property.endsWith("threads.max"))
        .sorted()
        .map(
            property ->
                "Warning: %s has no effect; set %s in Governor's conf"
                    .formatted(property, CONF_KEYS.get(property)))
        .toList();
  }

  /** The connector's attributes that the application has set, and that Governor leaves alone. */
  Set<String> written() {
    return environment.containsProperty("server.tomcat.max-keep-alive-requests")
        ? Set.of("maxKeepAliveRequests")
        : Set.of();
  }
}
