package io.governor.core.http;

import java.util.Locale;

/** One line of an HTTP header. */
public record Header(String name, String value) {
  public static final Header NO_STORE = new Header("Cache-Control", "no-store");

  /** Whether a response's header of this name may let a browser or a CDN keep the response. */
  public static boolean directsCaches(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith("cache-control")
        || lower.equals("surrogate-control")
        || lower.equals("x-accel-expires")
        || lower.equals("expires");
  }

  /**
   * The text as the name of a header or a cookie: a token of RFC 9110.
   *
   * @throws IllegalArgumentException if no request could have such a name
   */
  public static String token(String text) {
    String name = text.strip();
    if (!name.matches("[\\w!#$%&'*+.^`|~-]++")) {
      throw new IllegalArgumentException(
          "\"" + name + "\" is not one name of a header or a cookie");
    }
    return name;
  }
}
