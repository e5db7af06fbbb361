package io.governor.core.route;

/**
 * A route's regular expression would take too long over a path, so it is not known to match or not.
 */
public final class UndecidedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String route;

  UndecidedException(String route) {
    super(route, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.route = route;
  }

  /** The route's match. */
  public String route() {
    return route;
  }
}
