package io.governor.shop;

import jakarta.servlet.ServletContext;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The shop's context parameters.
 *
 * @param stock how many of each item a new database starts with
 * @param customers how many accounts a new database starts with
 * @param confirms whether a paid order is confirmed by a text message
 * @param vendor who sends those messages; null for the built-in stand-in
 */
record Settings(int stock, int customers, boolean confirms, @Nullable URI vendor) {
  static Settings read(ServletContext context) {
    String vendor = Objects.requireNonNullElse(context.getInitParameter("vendor"), "stand-in");
    if (!vendor.matches("stand-in|none|https?://.+")) {
      throw new IllegalArgumentException("the parameter vendor is stand-in, none or an HTTP URL");
    }
    return new Settings(
        count(context, "stock", 500, 100_000_000),
        count(context, "customers", 1_000, 100_000),
        !vendor.equals("none"),
        vendor.startsWith("http") ? URI.create(vendor) : null);
  }

  private static int count(ServletContext context, String name, int usual, int most) {
    String text = context.getInitParameter(name);
    if (text == null) {
      return usual;
    }
    return Numbers.positive(text)
        .filter(count -> count <= most)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the parameter %s is from 1 to %d, not %s".formatted(name, most, text)));
  }
}
