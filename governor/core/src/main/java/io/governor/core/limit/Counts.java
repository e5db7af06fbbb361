package io.governor.core.limit;

/**
 * What the keys of one quota have used. Each call brings the numbers to judge by, so the counts
 * stay when a reload changes them. Thread-safe.
 */
public interface Counts {
  /**
   * How soon to ask again for a permit or a held slot, since nobody knows when one will come back.
   */
  long ASK_AGAIN_NANOS = 20_000_000;

  /** Claims a cost, at most the allowance's capacity, for now or up to that long from now. */
  Reservation charge(String key, Allowance allowance, long cost, long maxWaitNanos);

  /** Claims a cost for now, for a caller that needs neither a refund nor an admission's figures. */
  default Reservation spend(String key, Allowance allowance, long cost) {
    return charge(key, allowance, cost, 0);
  }

  /** Gives back so much of what the key has used last, or all if it has used less. */
  void giveBack(String key, Allowance allowance, long amount);

  /** Claims slots in the sliding log of the empty key. Their window starts once it is settled. */
  Reservation hold(Allowance allowance, long slots);

  /** Claims one of the key's permits, until it is settled. */
  Reservation enter(String key, int permits);
}
