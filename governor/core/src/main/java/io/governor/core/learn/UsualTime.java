package io.governor.core.learn;

/**
 * How long something usually takes. Not thread-safe.
 *
 * <p>A stall or one rare long request must not make all the others look long: a flow that looks
 * costly goes last, and then gets few chances to show otherwise. So long samples count in full only
 * while they keep coming.
 */
public final class UsualTime {
  /** Otherwise a sample counts for at most this many times the usual. */
  private static final int MOST_TIMES = 4;

  /** So many long samples in a row are a change, and no chance. */
  private static final int LASTING = 3;

  private final Mean plain = new Mean();
  private final Mean damped = new Mean();
  private int longInARow;

  /** Adds a sample, and returns what it counts as. */
  public double add(double nanos) {
    boolean isLong = damped.isSettled() && nanos > 2 * damped.value();
    double counted = isLong ? Math.min(nanos, MOST_TIMES * damped.value() + 1) : nanos;
    longInARow = isLong ? longInARow + 1 : 0;
    plain.add(nanos);
    damped.add(counted);
    return longInARow >= LASTING ? nanos : counted;
  }

  /** In nanoseconds. Zero until it is measured. */
  public double value() {
    return (longInARow >= LASTING ? plain : damped).value();
  }

  public boolean isMeasured() {
    return plain.isMeasured();
  }

  public boolean isSettled() {
    return plain.isSettled();
  }

  /** Takes another's value as a first guess. */
  public void startFrom(UsualTime other) {
    if (other.isMeasured()) {
      add(other.value());
    }
  }
}
