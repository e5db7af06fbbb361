package io.governor.admin;

/**
 * The traffic of one short span. All counts are per second, except {@code waiting}.
 *
 * @param at the span's end, in milliseconds since 1970
 * @param wouldRefuse what rules in a dry run let through
 */
record TrafficPoint(
    long at,
    double offered,
    double served,
    double refused,
    double wouldRefuse,
    double failed,
    double abandoned,
    int waiting,
    double p50Millis,
    double p99Millis) {

  static TrafficPoint of(long at, Totals span, int waiting) {
    return new TrafficPoint(
        at,
        round(span.perSecond(span.offered())),
        round(span.perSecond(span.served())),
        round(span.perSecond(span.refused(Cause::isEnforced))),
        round(span.perSecond(span.refused(cause -> !cause.isEnforced()))),
        round(span.perSecond(span.failed())),
        round(span.perSecond(span.abandoned())),
        waiting,
        round(span.latencyMillis(0.5)),
        round(span.latencyMillis(0.99)));
  }

  /** To two decimals, which keeps the status short. */
  static double round(double value) {
    return Double.isFinite(value) ? Math.rint(value * 100) / 100 : 0;
  }
}
