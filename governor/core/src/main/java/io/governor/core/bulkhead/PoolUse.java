package io.governor.core.bulkhead;

import io.governor.core.learn.Mean;

/**
 * One flow's use of one pool.
 *
 * <p>Requests are best held back before they start, when they hold no thread and have done no work.
 * So each books its flow's share of a connection from its admission until it has returned as many
 * connections as the flow's requests usually borrow. One that spends a fifth of that time in the
 * database books a fifth. Connections that are held or awaited without a booking count in full.
 */
final class PoolUse extends Use {
  final PoolResource pool;

  /** The booked requests that have not asked for a connection yet. */
  final Holding approaching = new Holding();

  final Mean borrows = new Mean();
  final Mean heldNanos = new Mean();
  final Mean bookedNanos = new Mean();
  int booked;

  /** The threads that wait for a connection. */
  int blocked;

  PoolUse(Flow flow, PoolResource pool) {
    super(flow, pool, new Holding());
    this.pool = pool;
  }

  /** Whether most of the flow's requests borrow. Until it is known, the first one decides. */
  boolean isUsual() {
    return !borrows.isMeasured() || borrows.value() >= 0.5;
  }

  /**
   * If requests are held up on their way to the pool, their bookings count for less at once. If
   * they pile up at the pool, they count for more.
   */
  double connectionsPerBooking(long now) {
    double nanos =
        Math.max(bookedNanos.value(), 4 * (approaching.ageNanos(now) - bookedNanos.value() / 2));
    double usual = bookedNanos.isMeasured() && nanos > 0 ? heldNanos.value() / nanos : 1;
    double present = blocked > pool.capacity / 2 ? (double) blocked / Math.max(1, booked) : 0;
    return Math.min(1, Math.max(usual, present));
  }

  @Override
  double reckonLoad(long now) {
    weight = connectionsPerBooking(now);
    return Math.max(
        holding.count(), booked * weight + Math.max(0, holding.count() + blocked - booked));
  }

  @Override
  double average() {
    return Math.max(holding.average(), flow.key.template() == null ? flow.working.average() : 0);
  }

  @Override
  double secondsPerRequest(long now) {
    double borrowed = borrows.isMeasured() ? Math.max(borrows.value(), weight) : 1;
    return borrowed * holding.expectedNanos(now) / 1e9;
  }

  @Override
  int blocked() {
    return blocked;
  }

  void startFrom(PoolUse other) {
    borrows.startFrom(other.borrows);
    heldNanos.startFrom(other.heldNanos);
    bookedNanos.startFrom(other.bookedNanos);
  }
}
