package io.governor.core.admission;

import io.governor.core.http.Reply;
import java.util.concurrent.CompletableFuture;

/** What an adapter must do next with a request. */
public sealed interface Step {
  Step PROCEED = new Proceed();

  /** Hand it to the application. */
  record Proceed() implements Step {}

  /** Send this, and leave the application out of it. */
  record Answer(Reply reply) implements Step {}

  /** Park it or block, until this completes, and then ask again. It completes within a deadline. */
  record Wait(CompletableFuture<?> until) implements Step {}
}
