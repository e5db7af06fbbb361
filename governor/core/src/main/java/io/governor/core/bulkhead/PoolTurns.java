package io.governor.core.bulkhead;

import org.jspecify.annotations.Nullable;

/** Gives turns at one pool's connections to the threads that borrow. Thread-safe; never blocks. */
public final class PoolTurns {
  private final Bulkheads owner;
  private final PoolResource pool;
  private final Flows flows;

  PoolTurns(Bulkheads owner, PoolResource pool, Flows flows) {
    this.owner = owner;
    this.pool = pool;
    this.flows = flows;
  }

  /**
   * Asks for a connection.
   *
   * @param ticket that of the request which the thread serves, if any
   * @param nested whether the thread holds one already
   */
  public Turn ask(@Nullable Ticket ticket, boolean nested) {
    return owner.compute(
        now -> {
          Ticket request = ticket != null && ticket.isGranted() ? ticket : null;
          Flow flow = request != null ? request.flow : flows.ofApi(pool.name, now);
          PoolUse use = flow.useOf(pool);
          Booking booking = request == null ? null : request.holds().bookingOf(use);
          var turn = new Turn(owner, use, request, booking, nested, now);
          if (request != null && booking != null) {
            booking.borrow(turn, now);
            request.isBlocked = true;
          }
          pool.ask(turn, now);
          return turn;
        },
        false);
  }

  /** Connections in use are not taken away. */
  public void resize(int connections) {
    owner.update(
        now -> {
          pool.capacity = connections;
          pool.grantTurns(now);
        });
  }
}
