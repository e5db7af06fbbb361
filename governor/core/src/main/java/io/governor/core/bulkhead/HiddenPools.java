package io.governor.core.bulkhead;

import io.governor.core.time.ThreadVitals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the application's own pools. Threads that wait for one are all parked on the same object,
 * which costs nothing to ask. So are those of a blocking long poll, which must not be limited, so
 * one thread's stack is read to tell the two apart.
 */
final class HiddenPools {
  /** No more pools are followed at once than this, and no more objects are remembered as none. */
  private static final int MOST = 64;

  private final Map<Integer, HiddenPool> byBlocker = new LinkedHashMap<>();

  /** How many were parked on an object when it seemed to be no pool. Twice as many ask again. */
  private final Map<Integer, Integer> notPools = new HashMap<>();

  Collection<HiddenPool> all() {
    return byBlocker.values();
  }

  /** Looks at what the working requests wait for, ahead of a tick. */
  void sample(Collection<Ticket> working, long elapsedNanos, long now) {
    Map<Integer, List<Ticket>> unknown = new LinkedHashMap<>();
    for (Ticket ticket : working) {
      ThreadVitals thread = ticket.thread;
      if (ticket.isResuming()) {
        byBlocker.values().forEach(pool -> pool.noteResuming(ticket.flow));
      } else if (thread != null && !ticket.holds().hasBorrowed() && !ticket.flow.isExact()) {
        int blocker = thread.blocker();
        HiddenPool pool = blocker == 0 ? null : byBlocker.get(blocker);
        ticket.blockedNanos += pool != null && ticket.isBlocked ? elapsedNanos : 0;
        ticket.isBlocked = pool != null;
        if (pool != null) {
          pool.noteWaiting(ticket.flow);
        } else if (blocker != 0) {
          unknown.computeIfAbsent(blocker, absent -> new ArrayList<>()).add(ticket);
        }
      }
    }
    unknown.entrySet().stream()
        .filter(parked -> parked.getValue().size() >= 2 * notPools.getOrDefault(parked.getKey(), 1))
        .findFirst()
        .ifPresent(parked -> examine(parked.getKey(), parked.getValue(), now));
    byBlocker.values().removeIf(pool -> pool.forgetIfIdle(now));
  }

  /** The newest is asked, since it will wait longest. */
  private void examine(int blocker, List<Ticket> parked, long now) {
    ThreadVitals newest = parked.get(parked.size() - 1).thread;
    if (newest != null && byBlocker.size() < MOST && newest.isBorrowing()) {
      var pool = new HiddenPool(now);
      parked.forEach(ticket -> pool.noteWaiting(ticket.flow));
      byBlocker.put(blocker, pool);
    } else {
      if (notPools.size() >= MOST) {
        notPools.clear();
      }
      notPools.put(blocker, parked.size());
    }
  }
}
