package io.governor.core.bulkhead;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who may wait for a bulkhead, and for how long. A waiter needs a place in its lane's queue, in the
 * bulkhead's, and in the waiting room; where a shared one is full, the least deserving gives way.
 */
final class Waiters {
  private static final long LEAST_AUTO_WAIT_NANOS = 1_000_000_000;

  /** The longest that quick work waits for slow or unmeasured work to finish. */
  private static final long MOST_WAIT_BEHIND_NANOS = 5_000_000_000L;

  /**
   * Every lane may queue a few, so under pressure a great many lanes would add up to a deep queue.
   */
  private static final int MOST_QUEUED_LANES = 32;

  private final Permits permits;
  private final WaitingRoom room;
  private final Set<Lane> queued = new LinkedHashSet<>();
  private int count;

  Waiters(Permits permits, WaitingRoom room) {
    this.permits = permits;
    this.room = room;
  }

  int count() {
    return count;
  }

  /** The lanes in which somebody waits. */
  Set<Lane> queued() {
    return queued;
  }

  List<Ticket> all() {
    var all = new ArrayList<Ticket>(count);
    queued.forEach(lane -> all.addAll(lane.waiters()));
    return all;
  }

  /**
   * Queues the ticket if there is a place.
   *
   * @return null if it now waits; otherwise who must go: the ticket itself, or a waiter to replace
   */
  @Nullable Ticket makeRoomFor(Ticket ticket, boolean underPressure, long now) {
    Lane lane = ticket.lane;
    Long patience = writtenPatience(ticket);
    Integer laneQueue = ticket.rule.waiting().queue();
    Integer sharedQueue = permits.rule().waiting().queue();
    if (patience != null && patience == 0) {
      return ticket;
    }
    if (laneQueue != null && lane.waiting >= laneQueue) {
      return lastOf(lane, ticket);
    }
    if (laneQueue == null && sharedQueue == null && lane.isFull(ticket, patience, now)) {
      return ticket;
    }
    boolean auto = laneQueue == null && patience == null;
    boolean full =
        sharedQueue != null
            ? count >= sharedQueue
            : auto && underPressure && queued.size() >= MOST_QUEUED_LANES;
    if (full || !room.tryEnter()) {
      return leastDeserving(ticket);
    }
    enqueue(ticket, now);
    count++;
    return null;
  }

  void replace(Ticket leaving, Ticket coming, long now) {
    dequeue(leaving);
    enqueue(coming, now);
  }

  void remove(Ticket ticket) {
    dequeue(ticket);
    count--;
    room.leave();
  }

  /** For a dry run, in which nobody waits: whether those over the limit would fill the queue. */
  boolean wouldBeFull(Ticket ticket) {
    Lane lane = ticket.lane;
    Integer queue = ticket.rule.waiting().queue();
    queue = queue != null ? queue : permits.rule().waiting().queue();
    Long patience = writtenPatience(ticket);
    double over = Math.max(permits.used() - permits.rule().size(), lane.running - lane.rule.max());
    return (patience != null && patience == 0)
        || over >= (queue != null ? queue : Lane.CHANCE_QUEUE);
  }

  /** The wait that the route or else the bulkhead gives, or null for auto. */
  @Nullable Long writtenPatience(Ticket ticket) {
    Duration own = ticket.rule.waiting().patience();
    Duration patience = own != null ? own : permits.rule().waiting().patience();
    return patience == null ? null : patience.toNanos();
  }

  /** On auto, a request waits for a second, or for a few rounds of the work ahead of it. */
  boolean isOverdue(Ticket ticket, long now) {
    long waited = now - ticket.arrivedAt;
    Long patience = writtenPatience(ticket);
    if (patience != null) {
      return waited >= patience;
    }
    if (waited < Math.max(LEAST_AUTO_WAIT_NANOS, rounds(ticket.lane.workload.ownNanos()))) {
      return false;
    }
    long slowest = 0;
    for (Lane lane : permits.active()) {
      if (lane.running > 0) {
        Workload work = lane.workload;
        slowest = Math.max(slowest, work.isMeasured() ? work.ownNanos() : lane.serviceNanos(now));
      }
    }
    return waited >= Math.min(MOST_WAIT_BEHIND_NANOS, rounds(slowest));
  }

  private void enqueue(Ticket ticket, long now) {
    ticket.lane.enqueue(ticket, now);
    queued.add(ticket.lane);
  }

  private void dequeue(Ticket ticket) {
    ticket.lane.dequeue(ticket);
    if (ticket.lane.waiting == 0) {
      queued.remove(ticket.lane);
    }
  }

  private static long rounds(long serviceNanos) {
    return (Lane.ROUNDS + 1) * serviceNanos;
  }

  /** The lowest priority gives way, then the longest queue, then the heaviest client. */
  private Ticket leastDeserving(Ticket newcomer) {
    Ticket worst = lastOf(newcomer.lane, newcomer);
    int worstLength = newcomer.lane.waiting + 1;
    for (Lane lane : queued) {
      Ticket last = lane.last();
      if (last != null && lane != newcomer.lane) {
        int lower = last.rule.priority().order - worst.rule.priority().order;
        if (lower > 0 || (lower == 0 && lane.waiting > worstLength)) {
          worst = last;
          worstLength = lane.waiting;
        }
      }
    }
    return worst;
  }

  private static Ticket lastOf(Lane lane, Ticket newcomer) {
    Ticket last = lane.last();
    return last != null && last.rank > newcomer.rank ? last : newcomer;
  }
}
