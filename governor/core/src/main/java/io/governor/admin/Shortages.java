package io.governor.admin;

import static java.util.Comparator.comparingDouble;

import io.governor.core.bulkhead.CapacityStatus;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.bulkhead.Shortage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * For each bulkhead, the resource that last held its requests back. A refusal names its own
 * resource. This is needed when requests only wait, or degradation refuses on a bulkhead's behalf.
 */
record Shortages(Map<String, Shortage> byBulkhead) {
  static final Shortages NONE = new Shortages(Map.of());

  /** Orders resources by how many requests they refuse, and then by how many wait for them. */
  static final Comparator<ResourceStatus> BY_IMPACT =
      comparingDouble((ResourceStatus resource) -> Math.rint(resource.refusedPerSecond()))
          .thenComparingInt(ResourceStatus::waiting)
          .thenComparingDouble(ResourceStatus::refusedPerSecond);

  /** These shortages, brought up to date. */
  Shortages after(CapacityStatus now) {
    var latest = new HashMap<String, Shortage>();
    for (BulkheadStatus bulkhead : now.bulkheads()) {
      String name = bulkhead.rule().name();
      now.resources().stream()
          .filter(resource -> now.flows().stream().anyMatch(flow -> holds(resource, flow, name)))
          .max(BY_IMPACT)
          .map(ResourceStatus::shortage)
          .or(() -> of(name))
          .ifPresent(resource -> latest.put(name, resource));
    }
    return new Shortages(latest);
  }

  Optional<Shortage> of(String bulkhead) {
    return Optional.ofNullable(byBulkhead.get(bulkhead));
  }

  /**
   * Whether this resource holds the flow back. A flow records only the kind of resource, so the
   * name is matched here.
   */
  private static boolean holds(ResourceStatus resource, FlowStatus flow, String bulkhead) {
    boolean inDemand = resource.waiting() > 0 || resource.refusedPerSecond() > 0.01;
    return flow.bulkhead().equals(bulkhead)
        && flow.heldBy() == resource.kind()
        && switch (resource.kind()) {
          case ROUTE_MAX -> resource.name().equals(flow.lane().maxOf());
          case BULKHEAD -> resource.name().equals(bulkhead);
          case POOL -> resource.name().equals(bulkhead) || inDemand;
          case CONTENTION -> flow.equals(resource.heaviest());
          case THREADS, PROCESSORS, HEAP -> true;
        };
  }
}
