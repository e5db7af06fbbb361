package io.governor.core.http;

/** One line of an HTTP header. */
public record Header(String name, String value) {
  public static final Header NO_STORE = new Header("Cache-Control", "no-store");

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
