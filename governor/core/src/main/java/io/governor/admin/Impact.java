package io.governor.admin;

/** What one obstacle has done to requests in the last few seconds. */
record Impact(long refused, long wouldRefuse, long delayed, long abandoned) {
  static final Impact NONE = new Impact(0, 0, 0, 0);

  Impact plus(Impact other) {
    return new Impact(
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
