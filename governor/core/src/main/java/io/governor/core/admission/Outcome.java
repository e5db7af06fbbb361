package io.governor.core.admission;

import io.governor.core.http.Refusal;
import io.governor.core.http.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one layer makes of a request. */
sealed interface Outcome {
  Outcome PASSED = new Passed();

  /** On to the next layer. */
  record Passed() implements Outcome {}

  /** The layer answers in the application's place. */
  record Answered(Reply reply) implements Outcome {}

  /** The key tells whom it is counted against; null stands for the client's address. */
  record Refused(Refusal refusal, @Nullable Supplier<String> key) implements Outcome {
    Refused(Refusal refusal) {
      this(refusal, null);
    }
  }

  /** Ask this layer again once that completes. The layer holds the place in the waiting room. */
  record Queued(CompletableFuture<?> until) implements Outcome {}

  /** Ask this layer again after so long; or refuse, if the waiting room is full. */
  record Paused(long nanos, Refusal otherwise) implements Outcome {}
}
