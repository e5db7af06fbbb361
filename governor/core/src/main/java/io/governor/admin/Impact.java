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

  /**
   * A lower bound on the requests that it affected. One that was delayed may have been abandoned
   * too.
   */
  long affected() {
    return refused + Math.max(delayed, abandoned);
  }
}
