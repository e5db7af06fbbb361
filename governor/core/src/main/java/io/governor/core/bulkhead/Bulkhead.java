package io.governor.core.bulkhead;

import io.governor.core.bulkhead.BulkheadStatus.LaneStatus;
import io.governor.core.bulkhead.Ticket.State;
import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.time.Processors;
import io.governor.core.time.Scheduler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One bulkhead, which outlives reloads. Thread-safe; never blocks. See the package's note. */
public final class Bulkhead {
  private static final long SWEEP_NANOS = 10_000_000;

  private final Scheduler clock;
  private final Permits permits;
  private final Crowding crowding;
  private final Overload overload;
  private final Waiters waiters;
  private final ClientWeights clients;
  private List<Ticket> toWake = new ArrayList<>();
  private boolean sweeping;

  /** The seed keeps outsiders from telling which clients share a counter. */
  public Bulkhead(
      BulkheadRule rule, WaitingRoom room, Scheduler clock, Processors processors, long seed) {
    this.clock = clock;
    permits = new Permits(rule);
    crowding = new Crowding(permits, processors, clock.nanos());
    overload = new Overload(permits, crowding, clock.nanos());
    waiters = new Waiters(permits, room);
    clients = new ClientWeights(seed, clock.nanos());
  }

  /** Applies a new rule. Running requests finish, even if they are more than it allows. */
  public void configure(BulkheadRule rule, Collection<LaneRule> reserving) {
    synchronized (this) {
      permits.configure(rule, reserving, clock.nanos());
      admitWaiters(clock.nanos());
    }
    wake();
  }

  /**
   * Asks for a permit.
   *
   * @param lagNanos how long the request has already queued for a thread
   * @param mayWait false to have an answer at once
   */
  public Ticket enter(LaneRule rule, @Nullable Client client, long lagNanos, boolean mayWait) {
    Ticket ticket;
    synchronized (this) {
      long now = clock.nanos();
      Lane lane = permits.laneFor(rule, now);
      boolean stale = overload.lags(lane, lagNanos, now);
      lane.workload.arrive(now);
      if (crowding.watch(lane, now)) {
        admitWaiters(now);
      }
      ticket = new Ticket(this, lane, rule, now);
      if (stale && waiters.writtenPatience(ticket) == null) {
        refuse(ticket, Reason.WAITED_TOO_LONG, now);
      } else if (lane.waiting == 0 && permits.hasRoomFor(lane, now)) {
        admit(ticket, now);
      } else {
        int weight = client == null ? ClientWeights.TYPICAL : clients.classify(client, now);
        ticket.rank = Lane.rank(rule.priority(), weight);
        queue(ticket, mayWait, now);
      }
      if (toWake.isEmpty()) {
        return ticket;
      }
    }
    wake();
    return ticket;
  }

  /** Counts a request that degradation turned away as load all the same. */
  public synchronized void noteShed(LaneRule rule) {
    long now = clock.nanos();
    permits.laneFor(rule, now).workload.arrive(now);
    overload.shed(now);
  }

  public boolean isUnderPressure(long now) {
    return overload.isUnderPressure(now);
  }

  /** Whether a lane that could use this ticket's permit refuses requests, or keeps them long. */
  public synchronized boolean isWanted(Ticket ticket) {
    long now = clock.nanos();
    return ticket.isAdmitted()
        && permits.active().stream()
            .filter(lane -> lane == ticket.lane || lane.running < lane.rule.max())
            .anyMatch(lane -> lane.isShortOfPermits(now) && !permits.hasRoomFor(lane, now));
  }

  public synchronized BulkheadStatus status() {
    long now = clock.nanos();
    return new BulkheadStatus(
        permits.rule(),
        permits.running(),
        permits.used(),
        waiters.count(),
        overload.isUnderPressure(now),
        permits.active().stream().map(lane -> LaneStatus.of(lane, now)).toList());
  }

  /** A release and a deadline may coincide: whichever takes the lock first changes the state. */
  void leave(Ticket ticket, @Nullable PoolUse use) {
    synchronized (this) {
      long now = clock.nanos();
      if (ticket.state == State.WAITING) {
        waiters.remove(ticket);
        toWake.add(ticket);
      } else if (ticket.state == State.RUNNING) {
        if (use != null) {
          sample(ticket, use, now);
        }
        permits.giveBack(ticket, now);
        admitWaiters(now);
      }
      ticket.state = State.ENDED;
      if (toWake.isEmpty()) {
        return;
      }
    }
    wake();
  }

  private void queue(Ticket ticket, boolean mayWait, long now) {
    if (permits.rule().mode() == Mode.DRY_RUN) {
      if (waiters.wouldBeFull(ticket)) {
        overload.signal(ticket.lane, ticket.rank, now);
        ticket.refusal = refusal(ticket, Reason.QUEUE_FULL);
      }
      admit(ticket, now);
      return;
    }
    Ticket loser =
        mayWait ? waiters.makeRoomFor(ticket, overload.isUnderPressure(now), now) : ticket;
    if (loser != null) {
      overload.signal(loser.lane, loser.rank, now);
      if (loser == ticket) {
        refuse(ticket, Reason.QUEUE_FULL, now);
        return;
      }
      waiters.replace(loser, ticket, now);
      refuse(loser, Reason.QUEUE_FULL, now);
      toWake.add(loser);
    }
    ticket.state = State.WAITING;
    ticket.decided = new CompletableFuture<>();
    if (!sweeping) {
      sweeping = true;
      clock.after(SWEEP_NANOS, this::sweep);
    }
  }

  private void admitWaiters(long now) {
    for (Ticket next;
        waiters.count() > 0 && (next = permits.next(waiters.queued(), now)) != null; ) {
      if (!expire(next, now)) {
        waiters.remove(next);
        admit(next, now);
        toWake.add(next);
      }
    }
  }

  /** Runs while anyone waits: ends waits that are over, and looks for lines that stand. */
  private void sweep() {
    synchronized (this) {
      long now = clock.nanos();
      for (Lane lane : waiters.queued()) {
        int rank = lane.standingRank(now);
        if (rank >= 0) {
          overload.signal(lane, rank, now);
        }
      }
      waiters.all().forEach(waiter -> expire(waiter, now));
      admitWaiters(now);
      sweeping = waiters.count() > 0;
      if (sweeping) {
        clock.after(SWEEP_NANOS, this::sweep);
      }
    }
    wake();
  }

  private boolean expire(Ticket waiter, long now) {
    if (!waiters.isOverdue(waiter, now)) {
      return false;
    }
    overload.signal(waiter.lane, waiter.rank, now);
    waiters.remove(waiter);
    refuse(waiter, Reason.WAITED_TOO_LONG, now);
    toWake.add(waiter);
    return true;
  }

  private void admit(Ticket ticket, long now) {
    permits.take(ticket, now);
    ticket.admittedAt = now;
    ticket.state = State.RUNNING;
  }

  private void refuse(Ticket ticket, Reason reason, long now) {
    ticket.refusal = refusal(ticket, reason);
    if (permits.rule().mode() == Mode.DRY_RUN && ticket.state != State.WAITING) {
      admit(ticket, now);
    } else {
      ticket.state = State.ENDED;
    }
  }

  private Refusal refusal(Ticket ticket, Reason reason) {
    return new Refusal(
        Layer.BULKHEAD, permits.rule().name(), reason, ticket.lane.workload.meanNanos());
  }

  private void sample(Ticket ticket, PoolUse use, long now) {
    Lane lane = ticket.lane;
    long nanos = now - ticket.admittedAt;
    double working = (double) Math.max(1, nanos - use.waitedNanos());
    // A request that borrows on another thread is not seen to: it takes its share of the strays.
    double strayShare = Math.min(1, (double) use.strayConnections() / permits.running());
    lane.workload.sample(
        nanos, working, use.heldNanos() > 0 ? (double) use.heldNanos() : strayShare * working, now);
    if (lane.isOverloaded(now) && permits.adapts(lane, now)) {
      int most = Math.min(lane.rule.max(), crowding.mostWorthTrying(lane, now));
      lane.useful.sample(
          ticket.admittedAt, lane.workload.meanNanos(), crowding.leastWorthTrying(lane), most, now);
    }
  }

  /** Completing a future runs its callbacks, which must not find the lock held. */
  private void wake() {
    List<Ticket> decided;
    synchronized (this) {
      decided = toWake;
      toWake = new ArrayList<>();
    }
    decided.forEach(ticket -> ticket.decided.complete(null));
  }
}
