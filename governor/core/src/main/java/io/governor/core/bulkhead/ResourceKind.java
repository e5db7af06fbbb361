package io.governor.core.bulkhead;

/** The kinds of thing that can run short. */
public enum ResourceKind {
  /** The permits of a route's written {@code max}. */
  ROUTE_MAX(false),
  /** The permits of a bulkhead of the conf. */
  BULKHEAD(false),
  THREADS(false),
  POOL(true),
  PROCESSORS(true),
  HEAP(true),
  /** Something that Governor cannot see, for which requests slow each other down. */
  CONTENTION(false);

  /** Whether a request's charge is an estimate from others of its flow. */
  final boolean isEstimated;

  ResourceKind(boolean isEstimated) {
    this.isEstimated = isEstimated;
  }
}
