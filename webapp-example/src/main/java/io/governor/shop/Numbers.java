package io.governor.shop;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as visitors type and read them. */
final class Numbers {
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");

  private Numbers() {}

  static Optional<Integer> positive(@Nullable String text) {
    return Optional.ofNullable(text)
        .map(String::strip)
        .filter(DIGITS.asMatchPredicate())
        .map(Integer::valueOf)
        .filter(number -> number > 0);
  }

  static String money(long cents) {
    return String.format(Locale.US, "$%,.2f", BigDecimal.valueOf(cents, 2));
  }
}
