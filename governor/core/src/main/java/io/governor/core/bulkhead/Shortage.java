package io.governor.core.bulkhead;

import io.governor.core.conf.Words;
import io.governor.core.http.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * The resource that a bulkhead's request could not get.
 *
 * @param name that of its bulkhead, pool or route, or else of its kind
 * @param reservedFor a route whose unused reserve keeps some of it from the others
 * @param partlyFree whether some of it is free, and is kept for a reserve or for quicker flows
 */
public record Shortage(
    ResourceKind kind, String name, @Nullable String reservedFor, boolean partlyFree)
    implements Refusal.Detail {

  /** The load and the capacity are in the resource's own unit. */
  public static Shortage of(
      ResourceKind kind, String name, @Nullable String reservedFor, double load, double capacity) {
    return new Shortage(kind, name, reservedFor, load < capacity - 0.5);
  }

  static Shortage of(Resource resource) {
    String reservedFor = null;
    for (int i = 0; reservedFor == null && i < resource.reserves.size(); i++) {
      Quota reserve = resource.reserves.get(i);
      reservedFor = reserve.unused() > 0 ? reserve.name : null;
    }
    return of(resource.kind, resource.name, reservedFor, resource.load, resource.capacity);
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
