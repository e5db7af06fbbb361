package io.governor.core.bulkhead;

/**
 * What a request did with its bulkhead's pool.
 *
 * @param heldNanos connection time, summed over its borrows
 * @param waitedNanos time spent waiting for connections
 * @param strayConnections connections now held or awaited by threads that serve no known request
 */
public record PoolUse(long heldNanos, long waitedNanos, int strayConnections) {
  public static final PoolUse NONE = new PoolUse(0, 0, 0);

  /** For work whose borrows nobody watched: it is taken to have held one connection throughout. */
  public static final PoolUse UNSEEN = new PoolUse(0, 0, Integer.MAX_VALUE);
}
