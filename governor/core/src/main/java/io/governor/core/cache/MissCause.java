package io.governor.core.cache;

import java.util.List;

/** Why a request got no shared page, and the remedy. */
public record MissCause(String cause, String cure) {
  private static final String IF_SAME = "If the page is the same for everyone, ";
  private static final String SAY_PUBLIC =
      IF_SAME + "have the application send Cache-Control: public";

  public static final MissCause SESSION =
      new MissCause(
          "its requests have a session or a login",
          "If the page needs none, keep it from starting one, as session=\"false\" does in a JSP");
  public static final MissCause NOT_WHOLE =
      new MissCause(
          "its responses are errors, over 1 MiB, async, or go on after a flush",
          "Only a page that is written in one piece can be kept");
  static final MissCause GUARDED =
      new MissCause(
          "the container guards it with a login or a list of addresses",
          "Take cache off the route");
  static final MissCause COOKIES =
      new MissCause("its requests have cookies", IF_SAME + "set cache.ignore-cookies = true");
  static final MissCause CREDENTIALS =
      new MissCause(
          "its requests have Authorization, a client certificate or a path parameter", SAY_PUBLIC);
  static final MissCause SETS_COOKIE =
      new MissCause("its responses set a cookie", "Set the cookie on a route that is not cached");
  static final MissCause FORBIDDEN =
      new MissCause("Cache-Control, Expires or Vary in its responses forbids it", SAY_PUBLIC);
  static final MissCause NONCE =
      new MissCause(
          "its responses have a nonce in Content-Security-Policy",
          "Allow the page's scripts by their hashes instead");

  static final MissCause COOKIES_READ =
      new MissCause("the application reads the cookies of its requests", SAY_PUBLIC);

  private static final MissCause ADDRESS =
      new MissCause(
          "the application looks at the visitor's address",
          IF_SAME + "set cache.ignore-address = true");

  static MissCause status(int status) {
    return new MissCause("its responses have status " + status, "That status is never kept");
  }

  /** Requests differ in a header, or in {@link VariantSelector#ADDRESS}. */
  static MissCause differing(String name, List<String> vary) {
    boolean isAddress = name.equals(VariantSelector.ADDRESS);
    if (vary.stream().anyMatch(isAddress ? OrdinaryHeaders.ADDRESSES::contains : name::equals)) {
      return new MissCause(
          "its responses name " + (isAddress ? "the visitor's address" : name) + " in Vary",
          IF_SAME + "have the application leave that out");
    }
    return isAddress ? ADDRESS : header(name);
  }

  static MissCause header(String name) {
    return new MissCause(
        "its requests are told apart by the header " + name,
        "If that is no login and does not change the page, add \"%s\" to cache.ignore-headers"
            .formatted(name));
  }
}
