package io.governor.core.cache;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The items of a header that is a list, such as Cache-Control or Vary, in lower case.
 *
 * <p>A comma in quotes splits an item too. Only {@code private} and {@code no-cache} take such
 * values, and either one keeps the whole response out of the cache.
 */
record Directives(List<String> items) {
  private static final BigInteger MOST_SECONDS = BigInteger.valueOf(Integer.MAX_VALUE);

  static Directives in(List<String> lines) {
    return new Directives(
        lines.stream()
            .flatMap(line -> Stream.of(line.toLowerCase(Locale.ROOT).split("[,;]")))
            .map(item -> item.replaceAll("[\\s\"]", ""))
            .filter(item -> !item.isEmpty())
            .toList());
  }

  boolean has(String name) {
    return items.stream().anyMatch(item -> item.equals(name) || item.startsWith(name + "="));
  }

  /** The least of the directive's values. */
  OptionalLong seconds(String name) {
    return items.stream()
        .filter(item -> item.startsWith(name + "="))
        .mapToLong(item -> parseSeconds(item.substring(name.length() + 1)))
        .min();
  }

  /** Zero if the text is no number. */
  static long parseSeconds(String text) {
    return text.matches("[0-9]+") ? new BigInteger(text).min(MOST_SECONDS).longValue() : 0;
  }
}
