package io.governor.core.conf;

/** Turns an exception into a message for an operator. */
public final class Failures {
  private static final int DEEPEST_CAUSE = 32;

  private Failures() {}

  /** The message of the innermost cause, which is where libraries put the reason. */
  public static String rootMessage(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < DEEPEST_CAUSE && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    return root.getMessage() == null ? root.toString() : root.getMessage();
  }
}
