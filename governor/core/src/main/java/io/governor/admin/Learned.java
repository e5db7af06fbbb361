package io.governor.admin;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.route.Match;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was learned of one kind of request that no route gives a bulkhead.
 *
 * @param route the conf line that would assign this bulkhead; null if such a line would be useless
 *     or match too much
 */
record Learned(
    String match, String bulkhead, double perSecond, double meanMillis, @Nullable String route) {

  /** The first matching route wins, so the narrowest come first: the lines can be pasted as is. */
  static List<Learned> in(List<FlowStatus> flows) {
    return flows.stream()
        .filter(flow -> flow.template() != null && flow.lane().bulkhead() == null)
        .collect(groupingBy(flow -> requireNonNull(flow.template())))
        .entrySet()
        .stream()
        .map(template -> of(template.getKey(), template.getValue()))
        .filter(learned -> !isWildcard(learned.match) || learned.perSecond > 0)
        .sorted(comparing(learned -> sortKey(learned.match)))
        .toList();
  }

  private static Learned of(String match, List<FlowStatus> flows) {
    FlowStatus busiest = Collections.max(flows, comparingDouble(FlowStatus::offeredPerSecond));
    boolean pooled = !busiest.bulkhead().equals(BulkheadRule.WORKERS);
    return new Learned(
        match,
        busiest.bulkhead(),
        TrafficPoint.round(flows.stream().mapToDouble(FlowStatus::offeredPerSecond).sum()),
        TrafficPoint.round(busiest.serviceMillis()),
        pooled && !isWildcard(match) && isRoute(match)
            ? "routes += { match = \"%s\", bulkhead = \"%s\" }".formatted(match, busiest.bulkhead())
            : null);
  }

  /**
   * A wildcard template gets only the first requests of each path, and is idle once all paths are
   * known.
   */
  private static boolean isWildcard(String match) {
    return match.endsWith("*");
  }

  /** A client may use a method that no route can. */
  private static boolean isRoute(String match) {
    try {
      Match.parse(match);
      return true;
    } catch (IllegalArgumentException notAMatch) {
      return false;
    }
  }

  /** Sorts a name ahead of an id in the same place, and both ahead of a wildcard. */
  private static String sortKey(String match) {
    return (match + "/").replace("/*/", "/\uffff").replace("{id}", "\ufffe");
  }
}
