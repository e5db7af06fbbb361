package io.governor.core.admission;

import io.governor.core.http.Outcome.Paused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Step;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one request waits for, and how it is woken. */
final class Waits {
  private final Call call;
  private @Nullable CompletableFuture<?> pause;

  /** Names the rule that last paused the request. Null if it has joined a queue since. */
  private @Nullable Refusal awaited;

  Waits(Call call) {
    this.call = call;
  }

  @Nullable Refusal awaited() {
    return awaited;
  }

  Step.Wait queue(Step.Wait queued) {
    awaited = null;
    pause = queued.until();
    return queued;
  }

  /** Starts a pause, or returns null if no wait slot is free. */
  Step.@Nullable Wait pause(Paused paused) {
    // A wait for a place under "concurrent" is made of many pauses, and counts as one delay.
    if (awaited == null && paused.otherwise().reason() == Reason.TOO_MANY_AT_ONCE) {
      call.enforcement().observer().delayed(paused.otherwise(), false);
    }
    awaited = paused.otherwise();
    pause =
        Pause.of(
            paused.nanos(),
            paused.otherwise().rule(),
            call.enforcement().clock(),
            call.enforcement().waitSlots());
    return pause == null ? null : new Step.Wait(pause);
  }

  void cutShort() {
    if (pause != null) {
      pause.complete(null);
    }
  }
}
