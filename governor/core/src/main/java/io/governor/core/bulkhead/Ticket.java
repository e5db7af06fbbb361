package io.governor.core.bulkhead;

import io.governor.core.http.Refusal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A bulkhead's answer to one request: a permit, a refusal, or a place in the queue that turns into
 * one of the two. Thread-safe. Whoever asked closes it, in any state, and may do so twice.
 */
public final class Ticket implements AutoCloseable {
  enum State {
    WAITING,
    RUNNING,
    ENDED
  }

  private static final CompletableFuture<Void> AT_ONCE = CompletableFuture.completedFuture(null);

  final Lane lane;
  final LaneRule rule;
  final long arrivedAt;
  volatile State state = State.ENDED;
  volatile @Nullable Refusal refusal;
  CompletableFuture<Void> decided = AT_ONCE;
  int rank;
  int weight;
  long admittedAt;

  private final Bulkhead bulkhead;

  Ticket(Bulkhead bulkhead, Lane lane, LaneRule rule, long arrivedAt) {
    this.bulkhead = bulkhead;
    this.lane = lane;
    this.rule = rule;
    this.arrivedAt = arrivedAt;
  }

  public boolean isWaiting() {
    return state == State.WAITING;
  }

  public boolean isAdmitted() {
    return state == State.RUNNING;
  }

  /** When the permit was given, on the bulkhead's clock. */
  public long admittedAt() {
    return admittedAt;
  }

  /** Why the request was refused; or, if it is admitted by a dry run, why it would have been. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  /** Completes when the wait is over, on the thread that ended it. */
  public CompletableFuture<Void> decided() {
    return decided;
  }

  /** Gives the permit back after work that tells how long the lane's requests take. */
  public void finish(PoolUse use) {
    bulkhead.leave(this, use);
  }

  /** Gives up the permit or the place. The time that it was held is not a sample. */
  @Override
  public void close() {
    bulkhead.leave(this, null);
  }
}
