package io.governor.bench.report;

import java.util.Arrays;

/** The figure that stands for several rounds, and that one noisy round does not move. */
public final class Median {
  private Median() {}

  public static double of(double[] figures) {
    double[] sorted = Arrays.stream(figures).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
