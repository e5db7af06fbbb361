package io.governor.core.visitor;

/** What the cookie says of a visitor. Times are nanoseconds since 1970, alike on every node. */
sealed interface Visitor {
  /** Random, and never 0. Copies of a cookie share it. */
  long id();

  /**
   * A visitor in line.
   *
   * @param place the time by which the line is ordered
   * @param earned the place once the proof of work is done; the same if none is owed
   * @param hasReturned whether the client has shown that it keeps the cookie
   */
  record Waiting(long id, long place, long earned, boolean hasReturned) implements Visitor {
    boolean owesWork() {
      return earned < place;
    }
  }

  /**
   * A visitor who has been let in.
   *
   * @param seenAt when the cookie was last renewed
   */
  record Inside(long id, long enteredAt, long seenAt) implements Visitor {}
}
