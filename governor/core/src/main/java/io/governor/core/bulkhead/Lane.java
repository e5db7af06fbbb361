package io.governor.core.bulkhead;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The requests of one route in one bulkhead: those that run, and those that wait in its lines. */
final class Lane {
  /** What a queue may hold, in drain time: with the answer itself, still under a second. */
  static final long BURST_NANOS = 600_000_000;

  /** At 80% load, random arrivals alone queue this many about once in a million (0.8 ^ 64). */
  static final int CHANCE_QUEUE = 64;

  private static final int SWAMPED_QUEUE = 16;

  /** Demand at this many times what runs is a flood. */
  private static final int FLOOD = 4;

  /** Demand at this share of capacity keeps an overload going: a short queue would serve less. */
  static final double NEARLY_FULL = 0.9;

  /** Slow work gets this many service times where quick work gets a fixed time. */
  static final int ROUNDS = 3;

  /** One turn in so many goes to a heavier client that has waited long, so that none starves. */
  private static final int TURNS_FOR_ONE_OVERTAKEN = 4;

  final Workload workload;
  final UsefulConcurrency useful;
  LaneRule rule;
  int running;
  int waiting;

  /** The running requests' weights, in {@link Permits#UNIT}s. */
  long load;

  /** Whether the bulkhead lists this lane among those in use. */
  boolean active;

  /** Whether it is held to its useful concurrency because the processors were full. */
  boolean crowded;

  long lastArrivalAt;

  private final List<Line> lines;
  private long lastProgressAt;
  private int turn;

  Lane(LaneRule rule, long now) {
    this.rule = rule;
    workload = new Workload(now);
    useful = new UsefulConcurrency(now);
    lines =
        IntStream.range(0, Priority.values().length * ClientWeights.CLASSES)
            .mapToObj(rank -> new Line(now))
            .toList();
  }

  static int rank(Priority priority, int clientClass) {
    return priority.order * ClientWeights.CLASSES + clientClass;
  }

  void start(Ticket ticket, long now) {
    if (running++ == 0) {
      lastProgressAt = now;
    }
    load += ticket.weight;
    turn = (turn + 1) % TURNS_FOR_ONE_OVERTAKEN;
  }

  void end(Ticket ticket, long now) {
    running--;
    load -= ticket.weight;
    lastProgressAt = now;
  }

  void enqueue(Ticket ticket, long now) {
    lines.get(ticket.rank).add(ticket, now);
    waiting++;
  }

  void dequeue(Ticket ticket) {
    lines.get(ticket.rank).waiters.remove(ticket);
    waiting--;
  }

  /** The waiter whose turn is next. */
  @Nullable Ticket first(long now) {
    for (int rank = 0; waiting > 0; rank++) {
      Ticket first = lines.get(rank).waiters.peekFirst();
      if (first != null) {
        return turn == 0 ? longestOvertakenBy(first, now) : first;
      }
    }
    return null;
  }

  /** The waiter whose turn is last. */
  @Nullable Ticket last() {
    for (int rank = lines.size() - 1; waiting > 0; rank--) {
      Ticket last = lines.get(rank).waiters.peekLast();
      if (last != null) {
        return last;
      }
    }
    return null;
  }

  List<Ticket> waiters() {
    var all = new ArrayList<Ticket>(waiting);
    lines.forEach(line -> all.addAll(line.waiters));
    return all;
  }

  /** The mean service time, or the time since anything finished if that is longer. */
  long serviceNanos(long now) {
    return Math.max(workload.meanNanos(), running == 0 ? 0 : now - lastProgressAt);
  }

  /** How many requests would be running if all were admitted (Little's law). */
  double demand(long now) {
    return workload.arrivalsPerNano(now) * serviceNanos(now);
  }

  /** Whether a queue left on auto has no place for this ticket. */
  boolean isFull(Ticket ticket, @Nullable Long patienceNanos, long now) {
    int ahead = 0;
    for (int rank = 0; rank <= ticket.rank; rank++) {
      ahead += lines.get(rank).waiters.size();
    }
    if (patienceNanos != null) {
      return ahead >= drainedIn(patienceNanos, now);
    }
    Line line = lines.get(ticket.rank);
    if (line.isOverloaded(now)) {
      return line.waiters.size() >= placesInOverload(now);
    }
    return ahead >= drainedIn(burstNanos(), now);
  }

  /** The first rank whose line stands, or -1. */
  int standingRank(long now) {
    for (int rank = 0; rank < lines.size(); rank++) {
      Line line = lines.get(rank);
      if (isSwamped(line, now)
          || (line.stands(now, burstNanos()) && line.waiters.size() >= CHANCE_QUEUE)) {
        return rank;
      }
    }
    return -1;
  }

  boolean isShortOfPermits(long now) {
    Ticket next = first(now);
    return isOverloaded(now) || (next != null && now - next.arrivedAt >= BURST_NANOS);
  }

  boolean isOverloaded(long now) {
    return isOverloaded(lines.size() - 1, now);
  }

  boolean isOverloaded(int rank, long now) {
    return lines.get(rank).isOverloaded(now);
  }

  /** What overloads one line overloads those served after it. */
  void overloadFrom(int rank, long now) {
    long until = now + Math.max(BURST_NANOS, 2 * workload.meanNanos());
    for (int later = rank; later < lines.size(); later++) {
      lines.get(later).overloadUntil(until);
    }
  }

  /** Only a written wait lasts this long: on auto, a heavy client is refused first. */
  private Ticket longestOvertakenBy(Ticket first, long now) {
    Ticket longest = first;
    for (int rank = first.rank + 1; rank % ClientWeights.CLASSES != 0; rank++) {
      Ticket head = lines.get(rank).waiters.peekFirst();
      if (head != null
          && now - head.arrivedAt > 2 * burstNanos()
          && head.arrivedAt - longest.arrivedAt < 0) {
        longest = head;
      }
    }
    return longest;
  }

  /**
   * Slow work would take seconds to fill its queue. It is enough that twice too much keeps coming.
   */
  private boolean isSwamped(Line line, long now) {
    if (line.waiters.size() < SWAMPED_QUEUE
        || !workload.isMeasured()
        || !workload.isSettled(now)
        || now - line.waiters.element().arrivedAt < BURST_NANOS) {
      return false;
    }
    double drained = (double) (running * BURST_NANOS) / Math.max(1, serviceNanos(now));
    int early = line.arrivedBetween(now - BURST_NANOS, now - BURST_NANOS / 2);
    int late = line.arrivedBetween(now - BURST_NANOS / 2, now);
    return Math.min(early, late) >= Math.max(drained, SWAMPED_QUEUE / 4.0);
  }

  /**
   * Enough that a freed permit finds a taker, and at most one round of waiting. In a flood the next
   * taker is never far, so a lane of few permits need not keep a whole round.
   */
  private int placesInOverload(long now) {
    boolean flooded = demand(now) >= FLOOD * running;
    return Math.max(running / 4, flooded ? 1 : Math.min(running, 4));
  }

  private long burstNanos() {
    return Math.max(BURST_NANOS, ROUNDS * workload.ownNanos());
  }

  /** Errs on the deep side, since a deadline and the standing test still bound the wait. */
  private double drainedIn(long nanos, long now) {
    if (!workload.isSettled(now)) {
      return Double.POSITIVE_INFINITY;
    }
    if (crowded) {
      // The cut may prove wrong, and must not cost anybody a place meanwhile.
      return Math.max(CHANCE_QUEUE, running * ((double) nanos / Math.max(1, workload.ownNanos())));
    }
    double each = workload.isMeasured() ? workload.typicalNanos() : (double) serviceNanos(now);
    return Math.max(CHANCE_QUEUE, Math.max(1, running) * (nanos / Math.max(1, each)));
  }
}
