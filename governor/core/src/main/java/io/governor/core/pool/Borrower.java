package io.governor.core.pool;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.Ticket;
import io.governor.core.http.Refusal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request, as the pools know it. The request's thread writes; any thread may read. */
public final class Borrower {
  private final Supplier<@Nullable Ticket> ticket;
  private volatile @Nullable Refusal refusal;

  /** The supplier gives the ticket to which the request's connections are charged. */
  public Borrower(Supplier<@Nullable Ticket> ticket) {
    this.ticket = ticket;
  }

  public @Nullable Ticket ticket() {
    return ticket.get();
  }

  /** Why a pool failed this request, if one did. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  /** Only the first cause is kept. */
  void failed(Refusal why) {
    refusal = requireNonNullElse(refusal, why);
  }
}
