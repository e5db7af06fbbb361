package io.governor.core.learn;

import org.jspecify.annotations.Nullable;

/**
 * What sets a request apart from the others of its template.
 *
 * @param path the exact path, if that is what stands out
 */
public record Outlier(Kind kind, @Nullable String path) {
  public static final Outlier NONE = new Outlier(Kind.NONE, null);
  static final Outlier SLOW = new Outlier(Kind.SLOW, null);
  static final Outlier UNTRIED = new Outlier(Kind.UNTRIED_CLIENTS, null);
  static final Outlier BUSY = new Outlier(Kind.BUSY_CLIENTS, null);
  static final Outlier VERY_BUSY = new Outlier(Kind.VERY_BUSY_CLIENTS, null);

  /** The ways to stand out. */
  public enum Kind {
    NONE,
    /** One path makes a good part of the template's requests. */
    HOT_PATH,
    /** The path or the client has lately taken many times longer than the template's others. */
    SLOW,
    /** Some of the template's clients are slow, and this one has not yet shown whether it is. */
    UNTRIED_CLIENTS,
    BUSY_CLIENTS,
    VERY_BUSY_CLIENTS
  }

  /** Whether it is of a few clients who each take far more than others. */
  public boolean isGreedy() {
    return kind == Kind.SLOW || isBusy();
  }

  public boolean isBusy() {
    return kind == Kind.BUSY_CLIENTS || kind == Kind.VERY_BUSY_CLIENTS;
  }
}
