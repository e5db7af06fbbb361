package io.governor.core.http;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one layer makes of a request: a {@link Step}, or one of two things that admission has yet to
 * turn into a step.
 */
public sealed interface Outcome permits Step, Outcome.Refused, Outcome.Paused {
  /** The key tells whom it is counted against; null stands for the client's address. */
  record Refused(Refusal refusal, @Nullable Supplier<String> key) implements Outcome {
    public Refused(Refusal refusal) {
      this(refusal, null);
    }
  }

  /** Ask this layer again after so long; or refuse, if too many requests wait already. */
  record Paused(long nanos, Refusal otherwise) implements Outcome {}
}
