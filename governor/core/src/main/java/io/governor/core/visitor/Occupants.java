package io.governor.core.visitor;

import io.governor.core.learn.Mean;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The visitors who are inside, as far as this node has seen them. Behind a balancer it soon sees
 * those that other nodes let in. Not thread-safe.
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
  private int letInHere;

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
      letInHere += entering ? 1 : 0;
    }
    seen.at = now;
    visitors.put(visitor.id(), seen);
  }

  /**
   * How many more this node may let in. Each node fills only its part, as all may do so at once.
   *
   * @param known the part of its seats that cannot be taken by visitors whom it has forgotten
   */
  double freeSeats(@Nullable Integer most, int nodes, double known) {
    if (most == null) {
      return Double.POSITIVE_INFINITY;
    }
    int part = (most + nodes - 1) / nodes;
    return Math.min(most - visitors.size(), Math.floor(known * part) - letInHere);
  }

  /** How long a visitor keeps a seat, with the idle time at the end. */
  double stayNanos(RoomRule rule) {
    return stayNanos.value() + (double) rule.idleNanos();
  }

  void dropIdle(RoomRule rule, long now) {
    int most = rule.maxVisitors() == null ? MOST : Math.max(MOST, rule.maxVisitors());
    for (var each = visitors.values().iterator(); each.hasNext(); ) {
      Seen seen = each.next();
      if (now - seen.at < rule.idleNanos() && visitors.size() <= most) {
        return;
      }
      each.remove();
      letInHere -= seen.letInHere ? 1 : 0;
      stayNanos.add((double) (seen.at - seen.enteredAt));
    }
  }
}
