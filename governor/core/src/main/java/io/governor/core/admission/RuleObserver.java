package io.governor.core.admission;

import io.governor.core.http.Refusal;
import java.util.function.Supplier;

/** Is told what the rules do to a request, or to a call of the Java API. It must be quick. */
public interface RuleObserver {
  /**
   * It was refused.
   *
   * @param dryRun whether it was let through all the same
   * @param key whom it was counted against, with secrets masked
   */
  default void refused(Refusal refusal, boolean dryRun, Supplier<String> key) {}

  /**
   * A limit held it back, or in a dry run would have.
   *
   * @param otherwise what it would have got if it could not wait
   */
  default void delayed(Refusal otherwise, boolean dryRun) {}
}
