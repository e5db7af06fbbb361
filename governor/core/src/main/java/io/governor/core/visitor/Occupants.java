package io.governor.core.visitor;

import io.governor.core.learn.Mean;
import java.util.LinkedHashMap;

/**
 * The visitors who are inside, as far as this node has seen them. Behind a balancer it soon sees
 * those that other nodes let in.
 *
 * <p>A restart forgets them. So each cookie says how many seats the node that set it had filled.
 * Once a cookie from shortly before the start is shown, that many count as taken until the idle
 * time has passed, and after that as many as have come back.
 *
 * <p>The room's lock guards it, except for the methods that say otherwise.
 */
final class Occupants {
  /** Past this many, or a written cap, the longest idle is no longer counted. Its cookie holds. */
  private static final int MOST = 1 << 16;

  private static final class Seen {
    final long enteredAt;
    final boolean letInHere;
    long at;

    Seen(long enteredAt, boolean letInHere) {
      this.enteredAt = enteredAt;
      this.letInHere = letInHere;
    }
  }

  /** The longest idle comes first. */
  private final LinkedHashMap<Long, Seen> visitors = new LinkedHashMap<>();

  private final Mean stayNanos = new Mean();
  private final long startedAt;
  private volatile int letInHere;

  /** The seats that were filled before the start, and how many of their visitors have come back. */
  private volatile int inherited;

  private volatile int cameBack;

  Occupants(long now) {
    startedAt = now;
  }

  boolean contains(long id) {
    return visitors.containsKey(id);
  }

  int count() {
    return visitors.size();
  }

  /** Notes a request, by a visitor whom this node is letting in or by one who is in. */
  void note(Visitor.Inside visitor, boolean entering, long now) {
    Seen seen = visitors.remove(visitor.id());
    if (seen == null) {
      seen = new Seen(visitor.enteredAt(), entering);
      count(seen, 1);
    }
    seen.at = now;
    visitors.put(visitor.id(), seen);
  }

  /** Whether more seats were filled before the start than is known. It needs no lock. */
  boolean tellsOfForgottenSeats(VisitorCookie.Content cookie, RoomRule rule) {
    long setAt =
        cookie.visitor() instanceof Visitor.Inside in
            ? in.seenAt()
            : ((Visitor.Waiting) cookie.visitor()).earned();
    return cookie.seatsTaken() > inherited
        && setAt < startedAt
        && startedAt - setAt < rule.idleNanos()
        && rule.opensAt() < startedAt;
  }

  void inherit(int seats) {
    inherited = Math.max(inherited, seats);
  }

  /** The seats of this node that are known to be taken. It needs no lock. */
  int seatsTaken() {
    return letInHere + Math.min(inherited, cameBack);
  }

  /**
   * How many more this node may let in. Each node fills only its part, as all may do so at once.
   */
  double freeSeats(RoomRule rule, int nodes, long now) {
    Integer most = rule.maxVisitors();
    if (most == null) {
      return Double.POSITIVE_INFINITY;
    }
    int taken = now - startedAt < rule.idleNanos() ? letInHere + inherited : seatsTaken();
    return Math.min(most - visitors.size(), partOf(most, nodes) - taken);
  }

  /** The time until which forgotten visitors take all of this node's seats, or else 0. */
  long fullUntil(RoomRule rule, int nodes) {
    Integer most = rule.maxVisitors();
    return most != null && inherited >= partOf(most, nodes) ? startedAt + rule.idleNanos() : 0;
  }

  /** How many of this node's seats come free. Each is kept for a visit and the idle time. */
  double freedPerSecond(RoomRule rule, int nodes) {
    Integer most = rule.maxVisitors();
    return most == null
        ? Double.POSITIVE_INFINITY
        : 1e9 * partOf(most, nodes) / (stayNanos.value() + (double) rule.idleNanos());
  }

  void dropIdle(RoomRule rule, long now) {
    int most = rule.maxVisitors() == null ? MOST : Math.max(MOST, rule.maxVisitors());
    for (var each = visitors.values().iterator(); each.hasNext(); ) {
      Seen seen = each.next();
      if (now - seen.at < rule.idleNanos() && visitors.size() <= most) {
        return;
      }
      each.remove();
      count(seen, -1);
      stayNanos.add((double) (seen.at - seen.enteredAt));
    }
  }

  private static int partOf(int most, int nodes) {
    return Math.max(1, most / nodes);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread writes at a time.
  private void count(Seen seen, int change) {
    letInHere += seen.letInHere ? change : 0;
    cameBack += seen.enteredAt < startedAt ? change : 0;
  }
}
