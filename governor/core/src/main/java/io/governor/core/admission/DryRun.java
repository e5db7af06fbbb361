package io.governor.core.admission;

import io.governor.core.bulkhead.Ticket;
import io.governor.core.conf.Mode;
import io.governor.core.http.Refusal;
import java.util.function.Supplier;

/**
 * What a dry run does to a rule's refusals and delays: each is counted, and then has no effect. The
 * bulkheads and the waiting room also read their mode, since in a dry run they must let a request
 * go on while they keep track of who would have waited.
 */
public final class DryRun {
  private DryRun() {}

  /** Whether a rule in this mode only counts what it would have done. */
  static boolean appliesTo(Mode mode) {
    return mode == Mode.DRY_RUN;
  }

  /** The mode in which a bulkhead has refused a ticket: a dry run grants it all the same. */
  public static Mode modeOf(Ticket refused) {
    return refused.isGranted() ? Mode.DRY_RUN : Mode.ENFORCE;
  }

  /**
   * Tells whether the refusal is waived, and counts it if so. The caller counts one that stands.
   */
  public static boolean waives(
      Mode mode, Refusal refusal, Supplier<String> key, RuleObserver observer) {
    if (appliesTo(mode)) {
      observer.refused(refusal, /* dryRun= */ true, key);
    }
    return appliesTo(mode);
  }

  /** Counts a limit's delay, and tells whether it is waived. */
  static boolean waivesDelay(Mode mode, Refusal otherwise, RuleObserver observer) {
    observer.delayed(otherwise, appliesTo(mode));
    return appliesTo(mode);
  }
}
