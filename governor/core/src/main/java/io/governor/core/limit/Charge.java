package io.governor.core.limit;

import io.governor.core.http.Refusal;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What one limit made of one request. Whoever asked closes it when the request ends. Thread-safe:
 * however {@link #refund} and {@link #close} are repeated or mixed, each thing goes back once.
 */
public final class Charge implements AutoCloseable {
  private static final AtomicIntegerFieldUpdater<Charge> RETURNED =
      AtomicIntegerFieldUpdater.newUpdater(Charge.class, "returned");
  private static final int PERMIT = 1;
  private static final int COST = 2;

  private final Quota quota;
  private final @Nullable Refusal refusal;
  private final @Nullable Reservation permit;
  private final @Nullable Reservation cost;

  @SuppressWarnings("UnusedVariable") // Read and written through the updater.
  private volatile int returned;

  Charge(
      Quota quota,
      @Nullable Refusal refusal,
      @Nullable Reservation permit,
      @Nullable Reservation cost) {
    this.quota = quota;
    this.refusal = refusal;
    this.permit = permit;
    this.cost = cost;
  }

  /** Null if the request is admitted. A refused one has been charged nothing. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  /** How long an admitted request must wait before it goes on. */
  public long delayNanos() {
    return refusal != null || cost == null ? 0 : cost.waitNanos();
  }

  /** What a request gets that cannot sit out its delay. */
  public Refusal inPlaceOfDelay() {
    return quota.refusal(Refusal.Reason.OVER_RATE, delayNanos());
  }

  /** What the key may still use of its rate, or of its permits if the limit has no rate. */
  public long remaining() {
    Reservation reservation = cost != null ? cost : permit;
    return reservation == null ? 0 : reservation.remaining();
  }

  /** A later layer refused the request: gives back the cost and the permit. */
  public void refund() {
    keep(0);
  }

  /** The request has ended: frees its {@code concurrent} permit. */
  @Override
  public void close() {
    if (permit != null && isFirstToReturn(PERMIT)) {
      permit.settle(0);
    }
  }

  /** The items for the {@code RateLimit} header. Empty for a cost that can never fit. */
  public String rateLimitItems() {
    RateLimitFields fields = quota.fields();
    if (cost == null) {
      return permit == null ? "" : fields.permitItem(permit.remaining());
    }
    long resetNanos = refusal == null ? cost.resetNanos() : refusal.retryAfterNanos();
    String rate = fields.rateItem(cost.remaining(), resetNanos);
    return permit == null ? rate : rate + ", " + fields.permitItem(permit.remaining());
  }

  /** The items for the {@code RateLimit-Policy} header. */
  public String policyItems() {
    return quota.policyItems();
  }

  /** The same, where the cost is the length of the request's body. */
  public String policyItemsInBytes() {
    return quota.fields().policyItems(/* inBytes= */ true);
  }

  /** Keeps this much of the cost, and gives back all else. */
  void keep(long used) {
    if (cost != null && isFirstToReturn(COST)) {
      cost.settle(used);
    }
    close();
  }

  private boolean isFirstToReturn(int part) {
    return refusal == null && (RETURNED.getAndAccumulate(this, part, (a, b) -> a | b) & part) == 0;
  }
}
