package io.governor.server.inspect;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When a logged request came.
 *
 * @param second since 1970
 * @param nano 0 also if the log tells only the second
 */
record LogTime(long second, int nano) {
  private static final DateTimeFormatter COMMON = withFraction("d/MMM/uuuu:HH:mm:ss", " xx");
  private static final DateTimeFormatter ISO =
      withFraction("uuuu-MM-dd['T'][ ]HH:mm:ss", "[ ][XXX][XX][X]").withZone(ZoneOffset.UTC);

  /** Seconds since 1970 have ten digits from 2001 on. Any further digits are a fraction. */
  private static final Pattern NUMBER =
      Pattern.compile("\\d{10}(\\.\\d{1,20}|\\d{3}|\\d{6}|\\d{9})?");

  /** A wilder date would overflow a clock that counts nanoseconds. */
  private static final long YEAR_2100 = 4_102_444_800L;

  /**
   * Reads the common format, ISO 8601 or a number, or else the given form. A time without a zone is
   * taken for UTC. Null if the text is no time.
   */
  static @Nullable LogTime parse(String text, @Nullable DateTimeFormatter form) {
    try {
      Instant time = form == null ? usual(text) : form.parse(text, Instant::from);
      return time.getEpochSecond() >= 0 && time.getEpochSecond() < YEAR_2100
          ? new LogTime(time.getEpochSecond(), time.getNano())
          : null;
    } catch (DateTimeException notATime) {
      return null;
    }
  }

  private static Instant usual(String text) {
    if (text.startsWith("[") && text.endsWith("]")) {
      return COMMON.parse(text.substring(1, text.length() - 1), Instant::from);
    }
    if (NUMBER.matcher(text).matches()) {
      var fraction = new BigDecimal("0." + text.substring(10).replace(".", "") + "0");
      return Instant.ofEpochSecond(
          Long.parseLong(text, 0, 10, 10), fraction.movePointRight(9).longValue());
    }
    return (text.contains("/") ? COMMON : ISO).parse(text, Instant::from);
  }

  private static DateTimeFormatter withFraction(String before, String after) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(before)
        .appendFraction(NANO_OF_SECOND, 0, 9, /* decimalPoint= */ true)
        .appendPattern(after)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
