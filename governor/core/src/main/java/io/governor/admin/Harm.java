package io.governor.admin;

/** What one obstacle has done to requests in the last few seconds. */
record Harm(long refused, long wouldRefuse, long delayed, long abandoned) {
  static final Harm NONE = new Harm(0, 0, 0, 0);

  Harm plus(Harm other) {
    return new Harm(
        refused + other.refused,
        wouldRefuse + other.wouldRefuse,
        delayed + other.delayed,
        abandoned + other.abandoned);
  }

  /** The requests that never ran. */
  long lost() {
    return refused + abandoned;
  }

  /** How many requests felt it, at least. One that was delayed may have been abandoned too. */
  long felt() {
    return refused + Math.max(delayed, abandoned);
  }
}
