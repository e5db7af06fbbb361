package io.governor.bench.report;

import java.util.Locale;

/** A figure beside the bound that it should keep. A figure that is not a number misses. */
public record Target(String name, String measured, String wanted, boolean met) {
  public static Target atLeast(String name, double measured, double bound) {
    return new Target(name, figure(measured), "at least " + figure(bound), measured >= bound);
  }

  public static Target atMost(String name, double measured, double bound) {
    return new Target(name, figure(measured), "at most " + figure(bound), measured <= bound);
  }

  /** A part of a whole, from 0 to 1, that should reach the bound. */
  public static Target share(String name, double measured, double bound) {
    String wanted = (bound < 1 ? "at least " : "") + percent(bound);
    return new Target(name, percent(measured), wanted, measured >= bound);
  }

  public String verdict() {
    return met ? "met" : "**missed**";
  }

  /** A number with a decimal place only where that tells something. */
  public static String figure(double value) {
    if (Double.isNaN(value)) {
      return "-";
    }
    boolean whole = Math.abs(value) >= 100 || value == Math.rint(value);
    return String.format(Locale.ROOT, whole ? "%,.0f" : "%.1f", value);
  }

  /** Rounds down, so that 100% means every one. */
  public static String percent(double share) {
    return figure(Math.floor(share * 1000 + 1e-9) / 10) + "%";
  }
}
