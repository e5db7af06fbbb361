package io.governor.core.bulkhead;

import io.governor.core.time.Vitals;

/**
 * The heap. The JVM does not tell what a request holds, so it is charged for all that its flow's
 * requests allocate. That is mostly garbage, so the capacity is set anew after each collection, to
 * the load of that moment and half of what is then still free.
 */
final class Heap extends Resource {
  /** The collector needs the rest, and large arrays need it in one piece. */
  private static final double USABLE = 0.75;

  /** This much is always allowed, since what looks like live data may be old garbage. */
  private static final double LEAST = 0.25;

  private final Vitals vitals;
  private long used = Long.MAX_VALUE;

  Heap(Vitals vitals) {
    super(ResourceKind.HEAP, "heap");
    this.vitals = vitals;
  }

  @Override
  double weightOf(Use use, long now) {
    return use.flow.isExact() ? 0 : use.flow.allocatedBytes.value();
  }

  @Override
  void adjustCapacity(long now) {
    long before = used;
    used = vitals.usedHeapBytes();
    double most = (double) vitals.maxHeapBytes();
    double fitting = Math.max(LEAST * most, load + (USABLE * most - (double) used) / 2);
    capacity = used < before ? fitting : Math.max(capacity, fitting);
  }
}
