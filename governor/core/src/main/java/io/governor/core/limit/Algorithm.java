package io.governor.core.limit;

/** How a rate is counted. */
public enum Algorithm {
  /** A burst at once, then the rate. */
  TOKEN_BUCKET,
  /** Evenly spaced, while up to a burst wait their turn. */
  LEAKY_BUCKET,
  /** So many in each window. A key's window opens with its first request. */
  FIXED_WINDOW,
  /** Never more than so many in any window, wherever it starts. */
  SLIDING_LOG;

  boolean isBucket() {
    return this == TOKEN_BUCKET || this == LEAKY_BUCKET;
  }
}
