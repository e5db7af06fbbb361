package io.governor.core.bulkhead;

import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.client.Client;
import io.governor.core.learn.Outlier;
import io.governor.core.learn.Template;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's capacity at one moment.
 *
 * @param bulkheads those of the conf in force
 * @param resources those that the conf in force has
 * @param flows those in recent use
 */
public record CapacityStatus(
    List<BulkheadStatus> bulkheads, List<ResourceStatus> resources, List<FlowStatus> flows) {

  /** A flow counts as held back for this long after one of its requests had to wait. */
  private static final long LATELY_NANOS = SECONDS.toNanos(3);

  /**
   * One bulkhead of the conf.
   *
   * @param budget its permits, its pool's connections, or for {@code workers} on auto the threads
   */
  public record BulkheadStatus(
      BulkheadRule rule, int running, int budget, int waiting, boolean underPressure) {}

  /**
   * One resource. The load and the capacity are in its own unit.
   *
   * @param name that of its bulkhead, pool or route, or else of its kind
   * @param waiting the requests that wait for it
   * @param refusedPerSecond the requests that are refused for want of it
   * @param shortage what a request would be told that it held back now
   * @param heaviest the flow that asks for most of it, of those that hold more than their shares if
   *     any does
   */
  public record ResourceStatus(
      ResourceKind kind,
      String name,
      double load,
      double capacity,
      int waiting,
      double refusedPerSecond,
      boolean overloaded,
      Shortage shortage,
      @Nullable FlowStatus heaviest) {
    public double usedShare() {
      return load / capacity;
    }
  }

  /**
   * One flow.
   *
   * @param template null for callers of the Java API and for background threads
   * @param latestPath that of its latest request
   * @param max the written one, if its route has one
   * @param heldBy the kind of resource that has lately kept its requests waiting, if any has
   * @param shed whether it has the short queue
   */
  public record FlowStatus(
      Lane lane,
      @Nullable String template,
      Priority priority,
      Outlier outlier,
      String latestPath,
      @Nullable Client latestClient,
      String bulkhead,
      int running,
      @Nullable Integer max,
      int waiting,
      double offeredPerSecond,
      double serviceMillis,
      @Nullable ResourceKind heldBy,
      boolean shed) {}

  static CapacityStatus of(Resources resources, List<Bulkhead> inConf, List<Flow> flows, long now) {
    return new CapacityStatus(
        inConf.stream().map(bulkhead -> statusOf(bulkhead, resources, flows)).toList(),
        Stream.concat(
                resources.all().stream(),
                flows.stream().flatMap(flow -> flow.uses.stream()).map(use -> use.resource))
            .distinct()
            .filter(resource -> isInForce(resource, inConf))
            .map(resource -> statusOf(resource, now))
            .toList(),
        flows.stream().map(flow -> statusOf(flow, now)).toList());
  }

  private static boolean isInForce(Resource resource, List<Bulkhead> inConf) {
    return switch (resource.kind) {
      case ROUTE_MAX, CONTENTION -> Double.isFinite(resource.capacity);
      case BULKHEAD -> inConf.stream().anyMatch(b -> b.permits == resource && b.hasOwnLimit());
      case POOL -> inConf.stream().anyMatch(b -> b.rule.name().equals(resource.name));
      case THREADS, PROCESSORS, HEAP -> true;
    };
  }

  private static BulkheadStatus statusOf(Bulkhead bulkhead, Resources resources, List<Flow> flows) {
    return new BulkheadStatus(
        bulkhead.rule,
        (int) bulkhead.permits.load,
        (int) resources.limiting(bulkhead).capacity,
        bulkhead.queue.taken,
        resources.isUnderPressure(bulkhead, flows));
  }

  private static ResourceStatus statusOf(Resource resource, long now) {
    List<Flow> held =
        resource.uses.stream().filter(use -> use.flow.heldBy == use).map(use -> use.flow).toList();
    return new ResourceStatus(
        resource.kind,
        resource.name,
        Math.max(0, resource.load),
        resource.capacity,
        held.stream().mapToInt(flow -> flow.waiters.size()).sum(),
        resource.refusedLately,
        !resource.overload.isCalm(),
        Shortage.of(resource),
        resource.uses.stream()
            .filter(use -> use.demand + use.load > 0)
            .max(
                comparing((Use use) -> use.overShare && use.holding.count() > 0)
                    .thenComparingDouble(use -> Math.max(use.demand, use.load)))
            .map(use -> statusOf(use.flow, now))
            .orElse(null));
  }

  private static FlowStatus statusOf(Flow flow, long now) {
    Template template = flow.key.template();
    Use max = flow.routeMax;
    Use heldBy = now - flow.heldAt < LATELY_NANOS ? flow.heldBy : null;
    return new FlowStatus(
        flow.key.lane(),
        template == null ? null : template.match(),
        flow.priority,
        flow.outlier,
        flow.path,
        flow.client,
        flow.bulkhead().rule.name(),
        flow.running,
        max == null || !Double.isFinite(max.resource.capacity) ? null : (int) max.resource.capacity,
        flow.waiters.size(),
        flow.rates.askedPerSecond(),
        flow.working.expectedNanos(now) / 1e6,
        heldBy == null ? null : heldBy.resource.kind,
        FairQueue.isShed(flow));
  }
}
