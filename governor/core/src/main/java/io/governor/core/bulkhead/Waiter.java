package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.http.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A request for something, which is granted or refused at once or after a wait. Thread-safe. */
public abstract sealed class Waiter implements AutoCloseable permits Ticket, Turn {
  enum State {
    WAITING,
    GRANTED,
    ENDED
  }

  private static final CompletableFuture<Void> AT_ONCE = CompletableFuture.completedFuture(null);

  final Bulkheads owner;
  final long arrivedAt;
  long grantedAt;
  volatile @Nullable Refusal refusal;
  private volatile State state = State.ENDED;
  private CompletableFuture<Void> decided = AT_ONCE;

  Waiter(Bulkheads owner, long arrivedAt) {
    this.owner = owner;
    this.arrivedAt = arrivedAt;
  }

  public boolean isWaiting() {
    return state == State.WAITING;
  }

  public boolean isGranted() {
    return state == State.GRANTED;
  }

  /** Why it was refused; or, if a dry run granted it, why it would have been. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  /** Completes when the wait is over, on the thread that ended it. */
  public CompletableFuture<Void> decided() {
    return decided;
  }

  /** Blocks until the wait is over, but no longer than this. */
  public void await(long nanos) throws InterruptedException {
    try {
      decided.get(nanos, NANOSECONDS);
    } catch (TimeoutException stillWaiting) {
      // The caller asks isWaiting.
    } catch (ExecutionException e) {
      throw new IllegalStateException("a wait never fails", e);
    }
  }

  @Override
  public abstract void close();

  final void startWaiting() {
    decided = new CompletableFuture<>();
    state = State.WAITING;
  }

  final void grant(long now) {
    grantedAt = now;
    become(State.GRANTED);
  }

  final void end() {
    become(State.ENDED);
  }

  private void become(State next) {
    if (state == State.WAITING) {
      owner.wakeLater(decided);
    }
    state = next;
  }
}
