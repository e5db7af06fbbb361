package io.governor.core.http;

/** One line of an HTTP header. */
public record Header(String name, String value) {
  public static final Header NO_STORE = new Header("Cache-Control", "no-store");
}
