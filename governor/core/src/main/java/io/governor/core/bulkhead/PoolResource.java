package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A database's connections. Requests {@link PoolUse book} them at admission, and take turns at them
 * here when they borrow. The waiters are threads, so their number is bounded by the threads.
 */
final class PoolResource extends Resource {
  /** A few more bookings than connections, so that a returned one never waits for a taker. */
  private static final double OVERBOOKING = 1.05;

  /** For this long after a borrow that could have deadlocked, one connection is kept back. */
  private static final long REMEMBER_NESTING_NANOS = MINUTES.toNanos(5);

  final Bulkhead bulkhead;
  private final List<Turn> waiters = new ArrayList<>();

  /** The part of a typical booking that is spent outside the database. */
  private double timeOutside;

  private int lent;
  private int lentToBackground;
  private boolean keepsOneBack;
  private long nestedAt;

  PoolResource(Bulkhead bulkhead) {
    super(ResourceKind.POOL, bulkhead.rule.name());
    this.bulkhead = bulkhead;
    capacity = bulkhead.rule.size();
  }

  /**
   * The more time requests spend outside the database, the more chance decides how many are in it.
   * Half a connection less keeps a pool of one or two from being overbooked by a whole request.
   */
  @Override
  double mostLoad(Use use, long now) {
    return capacity * OVERBOOKING
        + Chance.spreadOf(capacity * timeOutside) / 2
        - 0.5
        + passedAtTheBorrow(use, now);
  }

  @Override
  void adjustCapacity(long now) {
    double used = uses.stream().mapToDouble(Use::average).sum();
    double outside = uses.stream().mapToDouble(use -> use.average() * (1 - use.weight)).sum();
    timeOutside = used > 0 ? outside / used : 0;
  }

  /**
   * The bookings of slow, greedy flows that wait at the borrow do not keep a modest flow out. Nor
   * one that is overdue, or the modest ones would keep the pool overbooked and starve it.
   */
  private double passedAtTheBorrow(Use asker, long now) {
    double passed = 0;
    boolean passes = !waiters.isEmpty() && (!asker.overShare || asker.isOverdue(now));
    for (int i = 0; passes && i < uses.size(); i++) {
      Use use = uses.get(i);
      if (use.overShare
          && use.holding.expectedNanos(now) > Headroom.SLOWER * asker.holding.knownNanos(now)) {
        passed += Math.min(use.blocked(), use.load - use.holding.count());
      }
    }
    return passed;
  }

  /** Whether threads that serve no known request hold half of the connections. */
  boolean isBusyInBackground() {
    return 2 * lentToBackground >= capacity;
  }

  void ask(Turn turn, long now) {
    turn.startWaiting();
    turn.use.blocked++;
    turn.use.charge(now);
    waiters.add(turn);
    grantTurns(now);
    // Requests are many, and may all nest at once. A background job is suspect only if it waits.
    if (turn.nested && (turn.ticket != null || turn.isWaiting())) {
      keepsOneBack = true;
      nestedAt = now;
    }
  }

  void end(Turn turn, long now) {
    boolean held = turn.isGranted();
    if (held) {
      lent--;
      lentToBackground -= turn.ticket == null ? 1 : 0;
      turn.use.holding.end(turn.grantedAt, true, now);
    } else if (waiters.remove(turn)) {
      turn.use.blocked--;
    } else {
      return;
    }
    long heldNanos = held ? now - turn.grantedAt : 0;
    if (turn.ticket != null && turn.booking != null) {
      turn.ticket.blockedNanos += now - turn.arrivedAt - heldNanos;
      turn.ticket.isBlocked = false;
      turn.booking.giveBack(turn, now - turn.arrivedAt - heldNanos, heldNanos, now);
    }
    turn.use.charge(now);
    turn.end();
    grantTurns(now);
  }

  void grantTurns(long now) {
    for (Turn next; (next = next(now)) != null; ) {
      waiters.remove(next);
      lent++;
      lentToBackground += next.ticket == null ? 1 : 0;
      next.use.blocked--;
      next.use.holding.take(now);
      if (next.ticket != null) {
        next.ticket.isBlocked = false;
      }
      next.grant(now);
    }
  }

  /** Refuses the borrows that have waited long in an overload, and that may be refused. */
  void expire(long now) {
    keepsOneBack &= now - nestedAt < REMEMBER_NESTING_NANOS;
    if (overload.isShedding() && !bulkhead.isDryRun()) {
      for (Turn turn : List.copyOf(waiters)) {
        if (turn.refusable
            && turn.isWaiting()
            && turn.use.overShare
            && turn.use.flow.waitsOnAuto()
            && now - turn.arrivedAt > Overload.LONG_WAIT_NANOS) {
          turn.refusal =
              new Refusal(
                  Layer.POOL,
                  name,
                  Refusal.Reason.WAITED_TOO_LONG,
                  (long) turn.use.heldNanos.value());
          refusedLately++;
          end(turn, now);
        }
      }
    }
    grantTurns(now);
  }

  private @Nullable Turn next(long now) {
    Turn best = null;
    Use withoutRoom = null;
    for (int i = 0; lent < capacity && i < waiters.size(); i++) {
      Turn turn = waiters.get(i);
      if (turn.nested) {
        return turn; // It cannot give back what it holds until it has this one.
      }
      if (turn.use != withoutRoom
          && (best == null || QueueOrder.compare(turn.use, best.use, now) < 0)) {
        if (mayLend(turn, now)) {
          best = turn;
        } else {
          withoutRoom = turn.use;
        }
      }
    }
    return best;
  }

  /** One spare connection lets a nested borrow finish, and what that returns lets the next. */
  private boolean mayLend(Turn turn, long now) {
    boolean goesFirst =
        turn.ticket == null || bulkhead.isDryRun() || turn.use.flow.mayUseReserveIn(this);
    double free =
        Math.max(1, capacity - (keepsOneBack ? 1 : 0) - (goesFirst ? 0 : withheld())) - lent;
    return free >= 1
        && (goesFirst || Headroom.isLeftBy(turn.use, 1, free, use -> use.holding.count(), now));
  }
}
