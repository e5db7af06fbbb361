package io.governor.core.bulkhead;

/** What random arrivals alone can do to a count. */
final class Chance {
  private Chance() {}

  /** Three standard deviations of a Poisson count with this mean. */
  static double spreadOf(double mean) {
    return 3 * Math.sqrt(mean);
  }

  /** A count with this mean is seldom higher. */
  static double mostOf(double mean) {
    return mean + spreadOf(mean) + 1;
  }
}
