package io.governor.core.pool;

import io.governor.core.bulkhead.PoolUse;
import io.governor.core.http.Refusal;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request's dealings with the pools. The request's thread writes; any thread may read. */
public final class Borrower {
  private final @Nullable Pool watched;
  private final @Nullable Consumer<Pool> onBorrow;
  private long heldNanos;
  private long waitedNanos;
  private volatile @Nullable Refusal refusal;

  /**
   * Starts a request's account.
   *
   * @param watched the pool behind the request's bulkhead, whose use is timed
   * @param onBorrow is told of each pool as the request asks it for a connection
   */
  public Borrower(@Nullable Pool watched, @Nullable Consumer<Pool> onBorrow) {
    this.watched = watched;
    this.onBorrow = onBorrow;
  }

  /** Why a pool failed this request, if one did. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  public synchronized PoolUse use() {
    return watched == null ? PoolUse.NONE : new PoolUse(heldNanos, waitedNanos, watched.strays());
  }

  void asks(Pool pool) {
    if (onBorrow != null) {
      onBorrow.accept(pool);
    }
  }

  synchronized void returned(Pool pool, long waited, long held) {
    if (pool == watched) {
      waitedNanos += waited;
      heldNanos += held;
    }
  }

  void failed(Refusal why) {
    refusal = why;
  }
}
