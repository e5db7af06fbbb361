package io.governor.servlet;

import io.governor.core.admission.Admission;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Step;
import io.governor.runtime.Node;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Does an admission's waiting on the calling thread, for a request that cannot be parked. The host
 * says how many threads may wait at once; a request past that is refused. Thread-safe.
 */
public final class BlockingWaits {
  private final Node node;
  private final IntSupplier mostDelayed;
  private final AtomicInteger delayed = new AtomicInteger();
  private final AtomicInteger blocked = new AtomicInteger();

  /** One for each blocked thread. It completes with whether that request's wait ran its course. */
  private final Set<CompletableFuture<Boolean>> waits = ConcurrentHashMap.newKeySet();

  private volatile boolean stopping;

  public BlockingWaits(Node node) {
    this(node, () -> Integer.MAX_VALUE);
  }

  /** With a lower cap on those of the waiting threads that a limit delays. */
  public BlockingWaits(Node node, IntSupplier mostDelayed) {
    this.node = node;
    this.mostDelayed = mostDelayed;
  }

  /** Drives the admission on from a step, and returns the reply to send, or null to go on. */
  public @Nullable Reply settle(Admission admission, Step first) {
    Step step = first;
    while (step instanceof Step.Wait wait) {
      int delay = admission.isDelayedByLimit() ? 1 : 0;
      boolean tooManyDelays = delay > 0 && delayed.incrementAndGet() > mostDelayed.getAsInt();
      try {
        if (blocked.incrementAndGet() > node.fit().mostBlocked() || tooManyDelays) {
          return admission.stopWaiting(Reason.QUEUE_FULL);
        }
        if (!await(wait.until())) {
          return admission.stopWaiting(Reason.UNAVAILABLE);
        }
      } finally {
        blocked.decrementAndGet();
        delayed.addAndGet(-delay);
      }
      step = admission.advance();
    }
    return step instanceof Step.Answer answer ? answer.reply() : null;
  }

  /** Refuses all who wait, now or later. Their threads outlive the timer that would wake them. */
  public void dismissWaiting() {
    stopping = true;
    waits.forEach(wait -> wait.complete(false));
  }

  /** Returns false if the wait was cut short. */
  @SuppressWarnings("CollectionUndefinedEquality") // A wait is known by its identity.
  private boolean await(CompletableFuture<?> until) {
    CompletableFuture<Boolean> wait = until.thenApply(unused -> true);
    waits.add(wait);
    try {
      return !stopping && wait.get(); // Read after the listing, so dismissWaiting cannot miss it.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException("a wait never fails", e);
    } finally {
      waits.remove(wait);
    }
  }
}
