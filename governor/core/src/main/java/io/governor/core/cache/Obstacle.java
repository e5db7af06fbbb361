package io.governor.core.cache;

import java.util.List;

/** Why a request got no page that others get too, and what would cure that. */
public record Obstacle(String cause, String cure) {
  private static final String IF_SAME = "If the page is the same for everyone, ";
  private static final String SAY_PUBLIC =
      IF_SAME + "have the application send Cache-Control: public";

  public static final Obstacle SESSION =
      new Obstacle(
          "its requests have a session or a login",
          "If the page needs none, keep it from starting one, as session=\"false\" does in a JSP");
  public static final Obstacle NOT_WHOLE =
      new Obstacle(
          "its responses are errors, over 1 MiB, async, or go on after a flush",
          "Only a page that is written in one piece can be kept");
  static final Obstacle GUARDED =
      new Obstacle(
          "the container guards it with a login or a list of addresses",
          "Take cache off the route");
  static final Obstacle COOKIES =
      new Obstacle("its requests have cookies", IF_SAME + "set cache.ignore-cookies = true");
  static final Obstacle CREDENTIALS =
      new Obstacle(
          "its requests have Authorization, a client certificate or a path parameter", SAY_PUBLIC);
  static final Obstacle SETS_COOKIE =
      new Obstacle("its responses set a cookie", "Set the cookie on a route that is not cached");
  static final Obstacle FORBIDDEN =
      new Obstacle("Cache-Control, Expires or Vary in its responses forbids it", SAY_PUBLIC);
  static final Obstacle NONCE =
      new Obstacle(
          "its responses have a nonce in Content-Security-Policy",
          "Allow the page's scripts by their hashes instead");

  static final Obstacle COOKIES_READ =
      new Obstacle("the application reads the cookies of its requests", SAY_PUBLIC);

  private static final Obstacle ADDRESS =
      new Obstacle(
          "the application looks at the visitor's address",
          IF_SAME + "set cache.ignore-address = true");

  static Obstacle status(int status) {
    return new Obstacle("its responses have status " + status, "That status is never kept");
  }

  /** Requests differ in a header, or in {@link Selector#ADDRESS}. */
  static Obstacle differing(String name, List<String> vary) {
    boolean isAddress = name.equals(Selector.ADDRESS);
    if (vary.stream().anyMatch(isAddress ? OrdinaryHeaders.ADDRESSES::contains : name::equals)) {
      return new Obstacle(
          "its responses name " + (isAddress ? "the visitor's address" : name) + " in Vary",
          IF_SAME + "have the application leave that out");
    }
    return isAddress ? ADDRESS : header(name);
  }

  static Obstacle header(String name) {
    return new Obstacle(
        "its requests are told apart by the header " + name,
        "If that is no login and does not change the page, add \"%s\" to cache.ignore-headers"
            .formatted(name));
  }
}
