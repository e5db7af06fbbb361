package io.governor.core.learn;

/** A moving average. Not thread-safe. */
public final class Mean {
  /** It follows about this many of the latest samples: few enough to see a fault at once. */
  private static final int MEMORY = 16;

  private double value;
  private double samples;

  public void add(double sample) {
    add(sample, 1);
  }

  /** Adds a sample that counts for a part of one, from 0 to 1. */
  public void add(double sample, double weight) {
    samples = Math.min(samples + weight, MEMORY);
    value += (sample - value) * weight / samples;
  }

  /** Zero until it is measured. */
  public double value() {
    return value;
  }

  public boolean isMeasured() {
    return samples > 0;
  }

  /** Whether it has as many samples as it follows. */
  public boolean isSettled() {
    return samples >= MEMORY;
  }

  /** Takes another average's value as a first guess. */
  public void startFrom(Mean other) {
    if (other.isMeasured()) {
      add(other.value);
    }
  }
}
