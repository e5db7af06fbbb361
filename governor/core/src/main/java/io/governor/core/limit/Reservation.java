package io.governor.core.limit;

import java.util.function.LongConsumer;

/**
 * The answer of one counter to a claim: a share of it that can still be given back, or a refusal.
 */
public interface Reservation {
  /** Admitted at once and for good, with no figures. */
  Reservation SPENT = admit(0, 0, 0, used -> {});

  boolean admitted();

  /** If admitted, the delay before going on. If not, the delay that would have been needed. */
  long waitNanos();

  /** What the key may still claim at once. */
  long remaining();

  /** The time until the key owes nothing. */
  long resetNanos();

  /** Keeps this much of an admitted claim, and gives back the rest. To be called at most once. */
  void settle(long used);

  static Reservation admit(
      long delayNanos, long remaining, long resetNanos, LongConsumer settlement) {
    return new Stated(true, delayNanos, remaining, resetNanos, settlement);
  }

  static Reservation refuse(long retryAfterNanos, long remaining) {
    return new Stated(false, retryAfterNanos, remaining, retryAfterNanos, used -> {});
  }

  /** A reservation whose figures are all worked out. */
  record Stated(
      boolean admitted, long waitNanos, long remaining, long resetNanos, LongConsumer settlement)
      implements Reservation {
    @Override
    public void settle(long used) {
      settlement.accept(used);
    }
  }
}
