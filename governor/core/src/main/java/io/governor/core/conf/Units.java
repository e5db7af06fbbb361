package io.governor.core.conf;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The units of time that rates and durations share, read in any letter case. */
public final class Units {
  /** Sums of a few such durations in nanoseconds stay far from overflow. */
  private static final Duration LONGEST = Duration.ofDays(366);

  private static final Pattern DURATION =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)\\h*+([a-z]*+)", Pattern.CASE_INSENSITIVE);

  private record Unit(Duration length, List<String> names) {
    Unit(Duration length, String... names) {
      this(length, List.of(names));
    }
  }

  private static final List<Unit> UNITS =
      List.of(
          new Unit(Duration.ofDays(1), "day", "d", "days"),
          new Unit(Duration.ofHours(1), "h", "hr", "hrs", "hour", "hours"),
          new Unit(Duration.ofMinutes(1), "min", "m", "mins", "minute", "minutes"),
          new Unit(Duration.ofSeconds(1), "s", "sec", "secs", "second", "seconds"),
          new Unit(Duration.ofMillis(1), "ms", "msec", "millis", "millisecond", "milliseconds"));

  private Units() {}

  /**
   * Reads a duration such as {@code 500ms} or {@code 1.5 minutes}. Only zero needs no unit.
   *
   * @throws IllegalArgumentException with the reason, if the text is no duration
   */
  public static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("\"" + text + "\" is not a duration, such as 500ms or 2s");
    }
    var amount = new BigDecimal(parts.group(1));
    if (parts.group(2).isEmpty()) {
      if (amount.signum() == 0) {
        return Duration.ZERO;
      }
      throw new IllegalArgumentException(
          "%s needs a unit: write %<sms or %<ss".formatted(parts.group(1)));
    }
    BigDecimal nanos = amount.multiply(BigDecimal.valueOf(unit(parts.group(2)).toNanos()));
    if (nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
      throw new IllegalArgumentException("\"" + text + "\" is longer than " + show(LONGEST));
    }
    return Duration.ofNanos(nanos.setScale(0, RoundingMode.UP).longValueExact());
  }

  /** Reads a date and time with an offset. */
  public static Instant instant(String text) {
    try {
      return OffsetDateTime.parse(text.strip().replaceFirst(" ", "T")).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a time with an offset, such as \"2030-06-18T10:00:00+08:00\"",
          e);
    }
  }

  /** Writes a duration as a conf would, in the largest unit that divides it. */
  public static String show(Duration duration) {
    long nanos = duration.toNanos();
    if (nanos == 0) {
      return "0s";
    }
    for (Unit unit : UNITS) {
      if (nanos % unit.length().toNanos() == 0) {
        return nanos / unit.length().toNanos() + unit.names().get(0);
      }
    }
    return BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString() + "ms";
  }

  /** A span as headers give it: rounded up, and at least one. */
  public static long wholeSeconds(long nanos) {
    return Math.max(1, -Math.floorDiv(-nanos, 1_000_000_000));
  }

  private static Duration unit(String name) {
    return UNITS.stream()
        .filter(unit -> unit.names().contains(name.toLowerCase(Locale.ROOT)))
        .map(Unit::length)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\"" + name + "\" is not a unit of time: use ms, s, min, h or day"));
  }
}
