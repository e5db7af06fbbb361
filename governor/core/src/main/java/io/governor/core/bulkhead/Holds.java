package io.governor.core.bulkhead;

import java.util.ArrayList;
import java.util.List;

/**
 * What one running request holds, all of which is charged to its flow. A parameter named {@code
 * ran} tells whether the request did its work, so that the time it held something is a sample.
 */
final class Holds {
  private final Bulkhead bulkhead;
  private final long since;
  private final List<Booking> bookings = new ArrayList<>(1);
  private Flow flow;
  private boolean hasPermits = true;
  private boolean working = true;
  private volatile boolean onThread;
  private long onThreadSince;

  /** Takes all that a request of the flow starts with. */
  Holds(Flow flow, Bulkhead bulkhead, long now) {
    this.flow = flow;
    this.bulkhead = bulkhead;
    since = now;
    flow.running++;
    flow.permitsOf(bulkhead).holding.take(now);
    if (flow.routeMax != null) {
      flow.routeMax.holding.take(now);
    }
    if (flow.reserve != null) {
      flow.reserve.taken++;
    }
    flow.working.take(now);
    for (int i = 0; i < flow.pools.size(); i++) {
      bookings.add(new Booking(flow.pools.get(i), now));
    }
    takeThread(now);
  }

  /** May be called without the lock. */
  boolean isOnThread() {
    return onThread;
  }

  /** Whether the request holds some of the resource that others could have in its place. */
  boolean includes(Use use) {
    return switch (use.resource.kind) {
      case ROUTE_MAX, BULKHEAD -> hasPermits;
      case THREADS -> onThread && use.weight > 0;
      case POOL -> use.holding.count() > 0;
      case PROCESSORS, HEAP, CONTENTION -> false;
    };
  }

  List<Booking> bookings() {
    return bookings;
  }

  Booking bookingOf(PoolUse use) {
    for (Booking booking : bookings) {
      if (booking.use == use) {
        return booking;
      }
    }
    var booking = new Booking(use, since);
    bookings.add(booking);
    return booking;
  }

  boolean hasBorrowed() {
    for (Booking booking : bookings) {
      if (booking.hasBorrowed()) {
        return true;
      }
    }
    return false;
  }

  /** For how long it has held connections so far. */
  long connectionNanos(long now) {
    long sum = 0;
    for (Booking booking : bookings) {
      sum += booking.heldNanos(now);
    }
    return sum;
  }

  void takeThread(long now) {
    if (!onThread) {
      onThread = true;
      onThreadSince = now;
      flow.threads.take(now);
      flow.charge(now);
    }
  }

  void giveThreadBack(boolean ran, long now) {
    if (onThread) {
      onThread = false;
      flow.threads.end(onThreadSince, ran, now);
    }
  }

  void endBookings(boolean ran, long now) {
    for (Booking booking : bookings) {
      booking.end(ran, now);
    }
  }

  /** Returns false if its work had stopped already. */
  boolean stopWorking(boolean ran, long now) {
    if (!working) {
      return false;
    }
    working = false;
    flow.working.end(since, ran, now);
    return true;
  }

  void givePermitsBack(boolean ran, long now) {
    if (hasPermits) {
      hasPermits = false;
      flow.permitsOf(bulkhead).holding.end(since, ran, now);
      if (flow.routeMax != null) {
        flow.routeMax.holding.end(since, ran, now);
      }
      if (flow.reserve != null) {
        flow.reserve.taken--;
      }
    }
  }

  /** Charges a request that is at work to another flow of the same routes, from its start. */
  void moveTo(Flow other, long now) {
    flow.running--;
    other.running++;
    flow.permitsOf(bulkhead).holding.handOver(since, other.permitsOf(bulkhead).holding, now);
    if (flow.routeMax != null && other.routeMax != null) {
      flow.routeMax.holding.handOver(since, other.routeMax.holding, now);
    }
    flow.working.handOver(since, other.working, now);
    if (onThread) {
      flow.threads.handOver(onThreadSince, other.threads, now);
    }
    bookings.forEach(booking -> booking.moveTo(other.useOf(booking.use.pool), now));
    flow.charge(now);
    other.charge(now);
    flow = other;
  }
}
