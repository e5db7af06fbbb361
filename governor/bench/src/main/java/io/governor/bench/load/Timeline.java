package io.governor.bench.load;

import java.time.Duration;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One stream's tallies, one for each period in which requests are planned. */
final class Timeline {
  // A period is a second, or longer in a long run, since a tally takes half a megabyte.
  private static final int MOST_PERIODS = 60;
  private static final long SECOND_NANOS = Duration.ofSeconds(1).toNanos();

  private final long countFromNanos;
  private final long stopNanos;
  private final long periodNanos;
  private final int firstCounted;
  private final Tally[] periods;

  /** Visits go on after their stream has stopped. Those requests are not counted. */
  private final Tally afterwards = new Tally();

  /** Periods are laid out so that one begins exactly where counting does. */
  Timeline(long countFromNanos, long stopNanos) {
    this.countFromNanos = countFromNanos;
    this.stopNanos = stopNanos;
    periodNanos = Math.max(SECOND_NANOS, stopNanos / MOST_PERIODS);
    firstCounted = (int) -Math.floorDiv(-countFromNanos, periodNanos);
    periods = new Tally[indexOf(Math.max(0, stopNanos - 1)) + 1];
    Arrays.setAll(periods, unused -> new Tally());
  }

  Tally at(long plannedNanos) {
    return plannedNanos < stopNanos ? periods[indexOf(plannedNanos)] : afterwards;
  }

  boolean counts(long plannedNanos) {
    return plannedNanos >= countFromNanos;
  }

  Result result(String name, @Nullable VisitFigures visits) {
    var counted = new Tally();
    SortedMap<Duration, Result> parts = new TreeMap<>();
    for (int i = 0; i < periods.length; i++) {
      long startNanos = countFromNanos + (i - firstCounted) * periodNanos;
      long fromNanos = Math.max(0, startNanos);
      double seconds = (Math.min(stopNanos, startNanos + periodNanos) - fromNanos) / 1e9;
      parts.put(
          Duration.ofNanos(fromNanos), periods[i].result(name, seconds, new TreeMap<>(), null));
      if (i >= firstCounted) {
        counted.add(periods[i]);
      }
    }
    return counted.result(name, Math.max(1, stopNanos - countFromNanos) / 1e9, parts, visits);
  }

  private int indexOf(long nanos) {
    return firstCounted + (int) Math.floorDiv(nanos - countFromNanos, periodNanos);
  }
}
