package io.governor.core.bulkhead;

import io.governor.core.conf.Words;
import io.governor.core.http.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * The resource that a bulkhead's request could not get.
 *
 * @param name that of its bulkhead, pool or route, or else of its kind
 * @param reservedFor the route whose unused reserve is the cause, if one is
 * @param partlyFree whether some of it is free, and is kept for quicker flows
 */
public record Shortage(
    ResourceKind kind, String name, @Nullable String reservedFor, boolean partlyFree)
    implements Refusal.Detail {

  /**
   * A reserve is the cause only if the others would fit without it, or if it takes most of the
   * resource. A small reserve does not turn a surge away.
   */
  static Shortage of(Resource resource) {
    int withheld = resource.withheld();
    boolean byReserve = resource.demand <= resource.capacity || 2.0 * withheld >= resource.capacity;
    String reservedFor = null;
    for (int i = 0; byReserve && reservedFor == null && i < resource.reserves.size(); i++) {
      Quota reserve = resource.reserves.get(i);
      reservedFor = reserve.unused() > 0 ? reserve.name : null;
    }
    boolean partlyFree = resource.load + withheld < resource.capacity - 0.5;
    return new Shortage(resource.kind, resource.name, reservedFor, partlyFree);
  }

  /** Whether it is a pool that Governor knows only by the threads that wait for it. */
  public boolean isOfHiddenPool() {
    return kind == ResourceKind.CONTENTION && name.equals(HiddenPool.NAME);
  }

  @Override
  public String refuser(String bulkhead) {
    if (reservedFor != null) {
      return "reserve " + reservedFor;
    }
    return switch (kind) {
      case ROUTE_MAX -> "route " + name;
      case BULKHEAD, POOL -> Words.of(kind) + " " + name;
      case THREADS, PROCESSORS, HEAP -> Words.of(kind);
      case CONTENTION -> "contention " + bulkhead;
    };
  }
}
