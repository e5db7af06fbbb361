package io.governor.filter;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Step;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.runtime.Node;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Does an admission's waiting on the calling thread, for a request that cannot be parked. At most
 * {@code filter.max-waiting} threads wait at once; a request past that is refused. Thread-safe.
 */
public final class BlockingShell {
  private final Node node;
  private final AtomicInteger blocked = new AtomicInteger();

  public BlockingShell(Node node) {
    this.node = node;
  }

  /** Drives the admission on from a step, and returns the reply to send, or null to go on. */
  public @Nullable Reply settle(Admission admission, Step first) {
    Step step = first;
    while (step instanceof Step.Wait wait) {
      try {
        if (blocked.incrementAndGet() > node.fit().mostBlocked()) {
          return admission.stopWaiting(Reason.QUEUE_FULL);
        }
        wait.until().get();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return admission.stopWaiting(Reason.UNAVAILABLE);
      } catch (ExecutionException e) {
        throw new IllegalStateException("a wait never fails", e);
      } finally {
        blocked.decrementAndGet();
      }
      step = admission.advance();
    }
    return step instanceof Step.Answer answer ? answer.reply() : null;
  }
}
