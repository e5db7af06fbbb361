package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one queue, of all requests that wait for a resource, in the {@link QueueOrder}. It is bounded
 * by the {@link WaitSlots}, and by whatever {@code queue} the conf writes.
 */
final class FairQueue {
  /** On auto a request waits this long, which outlasts a stall of a few seconds. */
  private static final long PATIENCE_NANOS =
      Overload.LONGEST_WAIT_NANOS + 2 * Overload.LONG_WAIT_NANOS;

  /** Slow work waits for this many of its own service times more, up to the most. */
  static final int PATIENT_ROUNDS = 3;

  private static final long MOST_PATIENCE_NANOS = SECONDS.toNanos(30);

  /** A dry run keeps nobody waiting, and takes a queue on auto to be full at this length. */
  private static final int DRY_RUN_PLACES = 64;

  /** Many short queues would add up to a deep one, so none is begun beside this many. */
  private static final int MOST_SHORT_QUEUES = 32;

  private final WaitSlots slots;

  /** The flows in which somebody waits. */
  private final List<Flow> waiting = new ArrayList<>();

  FairQueue(WaitSlots slots) {
    this.slots = slots;
  }

  int places() {
    return slots.places();
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Whether the flow has the short queue, because it is too much for an overloaded resource. */
  static boolean isShed(Flow flow) {
    Use use = flow.heldBy;
    return use != null && use.overShare && use.resource.overload.isShedding();
  }

  /** Whether the resource keeps the flow's requests waiting long, or has them refused. */
  static boolean isKeptOut(Use use, long now) {
    Flow flow = use.flow;
    return flow.heldBy == use
        && (isShed(flow) || flow.longestWaitNanos(now) > Overload.LONG_WAIT_NANOS);
  }

  /** Runs the request, queues it, or refuses it. */
  void offer(Ticket ticket, boolean mayWait, long now) {
    Flow flow = ticket.flow;
    flow.tally.asked++;
    flow.tally.ofVisits += ticket.standing == Standing.NONE ? 0 : 1;
    flow.tally.ofNewcomers += ticket.standing == Standing.NEWCOMER ? 1 : 0;
    ticket.sheltered = flow.shelters(ticket.standing);
    if (now - ticket.arrivedAt > Overload.LONG_WAIT_NANOS
        && hasShortQueue(ticket)
        && !ticket.bulkhead.isDryRun()) {
      refuse(ticket, Reason.WAITED_TOO_LONG); // It has waited for a thread, ahead of this queue.
      return;
    }
    if (flow.waiters.isEmpty() && flow.hasRoom(now)) {
      ticket.start(now);
      return;
    }
    flow.heldAt = now;
    Duration patience = flow.writtenPatience();
    boolean curt = !mayWait || (patience != null && patience.isZero());
    if (ticket.bulkhead.isDryRun()) {
      if (curt || wouldBeFull(ticket)) {
        flow.tally.givenUp++;
        noteRefusal(ticket, Reason.QUEUE_FULL);
      }
      ticket.start(now);
    } else if (curt
        || !makeRoomIn(flow.routeQueue, ticket)
        || !makeRoomIn(ticket.bulkhead.queue, ticket)) {
      flow.tally.givenUp++;
      refuse(ticket, Reason.QUEUE_FULL);
    } else if ((hasShortQueue(ticket) && isShortQueueFull(flow, now - ticket.arrivedAt))
        || !slots.tryEnter(flow)) {
      refuse(ticket, Reason.QUEUE_FULL);
      flow.lastRefused = flow.waiters.isEmpty() ? null : ticket;
    } else {
      add(ticket, now);
    }
  }

  /** Lets waiters run for as long as there is room for one of them. */
  void dispatch(long now) {
    for (Flow flow; (flow = next(now)) != null; ) {
      Ticket ticket = QueueOrder.first(flow, now);
      if (!expire(ticket, now)) {
        remove(ticket);
        ticket.start(now);
      }
    }
  }

  /** Refuses those whose wait is over. */
  void expire(long now) {
    for (Flow flow : List.copyOf(waiting)) {
      while (!flow.waiters.isEmpty() && expire(flow.waiters.element(), now)) {}
    }
  }

  void remove(Ticket ticket) {
    Flow flow = ticket.flow;
    if (flow.waiters.peekLast() == ticket) {
      flow.waiters.removeLast();
    } else {
      flow.waiters.remove(ticket);
    }
    if (ticket.sheltered) {
      flow.inside.remove(ticket);
    }
    if (flow.waiters.isEmpty()) {
      waiting.remove(flow);
    }
    flow.lastRefused = null;
    count(ticket, -1);
    slots.leave(flow);
  }

  private void add(Ticket ticket, long now) {
    ticket.queuedAt = now;
    if (ticket.flow.waiters.isEmpty()) {
      waiting.add(ticket.flow);
    }
    ticket.flow.waiters.addLast(ticket);
    if (ticket.sheltered) {
      ticket.flow.inside.addLast(ticket);
    }
    count(ticket, 1);
    ticket.inShortQueue = hasShortQueue(ticket);
    ticket.startWaiting();
  }

  private static void count(Ticket ticket, int change) {
    ticket.bulkhead.queue.taken += change;
    if (ticket.flow.routeQueue != null) {
      ticket.flow.routeQueue.taken += change;
    }
  }

  private @Nullable Flow next(long now) {
    Flow best = null;
    for (int i = 0; i < waiting.size(); i++) {
      Flow flow = waiting.get(i);
      if ((best == null || QueueOrder.goesBefore(flow, best, now)) && flow.hasRoom(now)) {
        best = flow;
      }
    }
    return best;
  }

  private static boolean hasShortQueue(Ticket ticket) {
    return !ticket.sheltered && isShed(ticket.flow) && ticket.flow.waitsOnAuto();
  }

  /**
   * It has enough places that whatever is freed finds a taker. Requests that lag behind come in
   * batches, so it must then last from one batch to the next.
   */
  private boolean isShortQueueFull(Flow flow, long lagNanos) {
    double batch =
        flow.rates.startedPerSecond() * (double) Math.min(lagNanos, Bulkheads.TICK_NANOS) / 1e9;
    return flow.waiters.isEmpty()
        ? waiting.size() >= MOST_SHORT_QUEUES
        : flow.waiters.size() - flow.inside.size()
            >= 2 + Math.max(heldBy(flow).holding.count() / 4, (int) batch);
  }

  private boolean expire(Ticket ticket, long now) {
    Flow flow = ticket.flow;
    boolean shed = hasShortQueue(ticket);
    if (shed
        ? (double) (now - ticket.queuedAt) < shortPatience(ticket)
        : (double) (now - ticket.arrivedAt) < deepPatience(ticket, now)) {
      return false;
    }
    flow.tally.givenUp += shed ? 0 : 1;
    remove(ticket);
    refuse(ticket, Reason.WAITED_TOO_LONG);
    return true;
  }

  /** Those who were in the deep queue when the overload began are served while that is of use. */
  private static double shortPatience(Ticket ticket) {
    double least = (double) (ticket.inShortQueue ? Bulkheads.TICK_NANOS : Overload.LONG_WAIT_NANOS);
    return Math.max(least, heldBy(ticket.flow).holding.nanos.value() / 2);
  }

  /** While newcomers are held in line, the queue of those who are inside is sure to drain. */
  private static double deepPatience(Ticket ticket, long now) {
    PageLoad page = ticket.flow.page;
    boolean drains = page != null && page.isBehindTheLine() && !ticket.flow.blamed;
    return ticket.sheltered && drains && ticket.flow.waitsOnAuto()
        ? (double) MOST_PATIENCE_NANOS
        : patience(ticket.flow, now);
  }

  static double patience(Flow flow, long now) {
    Duration written = flow.writtenPatience();
    Holding own = heldBy(flow).holding;
    double nanos = own.nanos.isMeasured() ? own.nanos.value() : own.ageNanos(now);
    return written != null ? (double) written.toNanos() : patienceAfter(nanos);
  }

  /** How long a request waits on auto, if those ahead of it each take this long. */
  static double patienceAfter(double roundNanos) {
    return Math.min((double) MOST_PATIENCE_NANOS, PATIENCE_NANOS + PATIENT_ROUNDS * roundNanos);
  }

  /**
   * If a written queue is full, the lowest priority gives way, and then the longest line of a flow
   * that is over its share.
   */
  private boolean makeRoomIn(@Nullable Quota places, Ticket newcomer) {
    if (places == null || !places.isFull()) {
      return true;
    }
    Flow worst = newcomer.flow;
    int worstLength = worst.waiters.size() + 1;
    for (Flow flow : waiting) {
      int lower = flow.priority.order - worst.priority.order;
      boolean shares = flow.routeQueue == places || flow.waiters.getLast().bulkhead.queue == places;
      if (shares
          && (lower > 0
              || (lower == 0 && heldBy(flow).overShare && flow.waiters.size() > worstLength))) {
        worst = flow;
        worstLength = flow.waiters.size();
      }
    }
    if (worst == newcomer.flow) {
      return false;
    }
    Ticket last = worst.waiters.getLast();
    worst.tally.givenUp++;
    remove(last);
    refuse(last, Reason.QUEUE_FULL);
    return true;
  }

  private static boolean wouldBeFull(Ticket ticket) {
    Quota own = ticket.flow.routeQueue;
    Integer places = own != null && own.most != null ? own.most : ticket.bulkhead.queue.most;
    Use use = heldBy(ticket.flow);
    return use.resource.load - use.resource.capacity
        >= use.weight * (places != null ? places : DRY_RUN_PLACES);
  }

  private static void refuse(Ticket ticket, Reason reason) {
    ticket.flow.tally.refused++;
    noteRefusal(ticket, reason);
    ticket.end();
  }

  private static void noteRefusal(Ticket ticket, Reason reason) {
    Resource wanted = heldBy(ticket.flow).resource;
    wanted.refusedLately++;
    long nanos = (long) ticket.flow.working.nanos.value();
    ticket.refusal =
        new Refusal(
            Layer.BULKHEAD, ticket.bulkheadName(), reason, Math.max(1, nanos), Shortage.of(wanted));
  }

  static Use heldBy(Flow flow) {
    return requireNonNull(flow.heldBy);
  }
}
