package io.governor.core.bulkhead;

import org.jspecify.annotations.Nullable;

/**
 * One borrow's turn at a pool's connections: granted, refused, or still awaited. Thread-safe.
 * Whoever asked closes it, in any state, and may do so twice.
 */
public final class Turn extends Waiter {
  /** It changes if the request moves to another flow. */
  PoolUse use;

  final @Nullable Ticket ticket;
  final @Nullable Booking booking;

  /** Whether its thread holds a connection already. */
  final boolean nested;

  /** Whether it may be refused before its {@code borrow-timeout}, since nothing is lost by that. */
  final boolean refusable;

  Turn(
      Bulkheads owner,
      PoolUse use,
      @Nullable Ticket ticket,
      @Nullable Booking booking,
      boolean nested,
      long now) {
    super(owner, now);
    this.use = use;
    this.ticket = ticket;
    this.booking = booking;
    this.nested = nested;
    refusable =
        ticket != null && ticket.readsOnly && !ticket.sheltered && !ticket.holds().hasBorrowed();
  }

  /** Gives up the connection or the place. */
  @Override
  public void close() {
    owner.update(now -> use.pool.end(this, now));
  }
}
