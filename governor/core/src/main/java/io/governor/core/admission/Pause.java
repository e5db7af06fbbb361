package io.governor.core.admission;

import io.governor.core.bulkhead.WaitSlots;
import io.governor.core.time.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Waits other than a bulkhead's. Each holds one of the wait slots until it completes. */
public final class Pause {
  private Pause() {}

  /** A wait of that length, which completing it cuts short; or null if no slot is free. */
  public static @Nullable CompletableFuture<Void> of(
      long nanos, String line, Scheduler clock, WaitSlots waitSlots) {
    CompletableFuture<Void> pause = place(line, waitSlots);
    if (pause != null) {
      Scheduler.Alarm alarm = clock.soonAfter(nanos, () -> pause.complete(null));
      var unused = pause.thenRun(alarm::cancel);
    }
    return pause;
  }

  /** A wait for an event, which completing it cuts short; or null if no slot is free. */
  static @Nullable CompletableFuture<Void> until(
      CompletableFuture<?> event, String line, WaitSlots waitSlots) {
    CompletableFuture<Void> pause = place(line, waitSlots);
    if (pause != null) {
      var unused = event.whenComplete((result, failure) -> pause.complete(null));
    }
    return pause;
  }

  private static @Nullable CompletableFuture<Void> place(String line, WaitSlots waitSlots) {
    if (!waitSlots.tryEnter(line)) {
      return null;
    }
    var place = new CompletableFuture<Void>();
    var unused = place.thenRun(() -> waitSlots.leave(line));
    return place;
  }
}
