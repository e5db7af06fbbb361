package io.governor.core.conf;

/** A mistake in a conf. The message names the file, the line and the key, and is fit to print. */
public final class ConfException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_PROBLEM = 2000;

  public ConfException(Origin origin, String problem) {
    super(origin + ": " + Words.printable(problem, LONGEST_PROBLEM));
  }
}
