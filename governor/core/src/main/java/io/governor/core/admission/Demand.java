package io.governor.core.admission;

import io.governor.core.conf.Mode;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Quota;

/** What one limit asks of one request, or of one call of the Java API. */
public interface Demand {
  Limiter limiter();

  Mode mode();

  Quota quota();

  String key();

  long cost();

  /** The key as an operator may see it, with secrets masked. */
  String shownKey();

  /** Is called when the limit's refusal is final, or in a dry run would have been. */
  default void noteRefused() {}
}
