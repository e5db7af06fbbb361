package io.governor.core.http;

import java.util.concurrent.CompletableFuture;

/** What is to be done next with a request. These are the only outcomes that an adapter sees. */
public sealed interface Step extends Outcome {
  Step PROCEED = new Proceed();

  /** Hand it to the next layer, or after the last one to the application. */
  record Proceed() implements Step {}

  /** Send this, and leave the application out of it. */
  record Answer(Reply reply) implements Step {}

  /** Park it or block, until this completes, and then ask again. It completes within a deadline. */
  record Wait(CompletableFuture<?> until) implements Step {}
}
