package io.governor.admin;

import java.util.function.DoubleSupplier;

/**
 * Samples events. It picks all of them while they are few, and a few hundred a second when they are
 * many. Thread-safe.
 */
final class Sampler {
  private static final int PICKS_TO_THIN = 256;

  private final DoubleSupplier chance;
  private volatile long stride = 1;
  private int picks;

  Sampler(DoubleSupplier chance) {
    this.chance = chance;
  }

  /** How many events this one stands for; 0 if it is not picked. */
  long weigh() {
    long weight = stride;
    if (chance.getAsDouble() * (double) weight >= 1) {
      return 0;
    }
    notePick();
    return weight;
  }

  /** Call this once a second, so that it picks a larger part again when there are fewer events. */
  synchronized void adjustStride() {
    stride = Math.max(1, stride * picks / PICKS_TO_THIN / 2);
    picks = 0;
  }

  private synchronized void notePick() {
    if (++picks % PICKS_TO_THIN == 0) {
      stride *= 2;
    }
  }
}
