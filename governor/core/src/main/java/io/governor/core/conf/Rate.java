package io.governor.core.conf;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A count for each period. Both are above zero. */
public record Rate(long count, Duration period) {
  /** Is large enough for a rate of bytes, yet keeps a bucket's arithmetic within 64 bits. */
  private static final long LARGEST_COUNT = 1_000_000_000_000L;

  private static final long MOST_PER_SECOND = 1_000_000_000L;

  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{1,30}(?:\\.\\d{1,9})?)\\h*+(?:r|reqs?|requests?)?\\h*+(?:/|per\\h)\\h*+([\\d.]*+\\h*+[a-z]++)",
          Pattern.CASE_INSENSITIVE);

  /**
   * Reads {@code 100/s}, {@code 100 per second}, {@code 12r/s} or {@code 5/10min}.
   *
   * @throws IllegalArgumentException with the reason, if the text is no usable rate
   */
  public static Rate parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a rate, such as \"100/s\" or \"5/10min\"");
    }
    var count = new BigDecimal(parts.group(1));
    String per = parts.group(2);
    Duration period = Units.duration(Character.isLetter(per.charAt(0)) ? "1" + per : per);
    if (count.signum() == 0 || period.isZero()) {
      throw new IllegalArgumentException("\"" + text + "\" needs a count and a period above zero");
    }
    if (count.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(
          "\"" + text + "\" needs a whole count: for one in two seconds, write \"1/2s\"");
    }
    if (count.doubleValue() > LARGEST_COUNT
        || count.doubleValue() * 1e9 / (double) period.toNanos() > MOST_PER_SECOND) {
      throw new IllegalArgumentException(
          "\"%s\" is too large: at most %d a second, and %d a period"
              .formatted(text, MOST_PER_SECOND, LARGEST_COUNT));
    }
    return new Rate(count.longValueExact(), period);
  }

  public double perSecond() {
    return count * 1e9 / (double) period.toNanos();
  }

  @Override
  public String toString() {
    return count + "/" + Units.show(period).replaceFirst("^1(?=[a-z])", "");
  }
}
