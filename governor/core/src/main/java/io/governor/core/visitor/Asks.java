package io.governor.core.visitor;

/** How a request relates to the line. */
public enum Asks {
  /** It never waits, though it may be part of a visit. */
  FOR_ANYTHING_ELSE,
  FOR_A_PAGE,
  /** It waits whenever there is a line, since its cost lies in the order that follows. */
  AT_A_GATE
}
