package io.governor.core.bulkhead;

import io.governor.core.learn.Blame;
import io.governor.core.learn.Outlier;
import io.governor.core.time.ThreadVitals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bulkheads' answer to one request: leave to run, a refusal, or a place in the queue that turns
 * into one of the two. A granted ticket keeps the account of what its request holds. Thread-safe.
 * Whoever asked closes it, in any state, and may do so twice.
 */
public final class Ticket extends Waiter {
  /** Measuring costs system calls, so only this many of a flow's requests are metered in a tick. */
  private static final int METERED_PER_TICK = 2;

  final Flow flow;
  final boolean readsOnly;

  /** That of its flow when it began to wait, and then when it started. */
  volatile Bulkhead bulkhead;

  /** The time that it has waited for connections, and whether it waits for one now. */
  long blockedNanos;

  boolean isBlocked;

  /** The thread that does its work now, if any. */
  volatile @Nullable ThreadVitals thread;

  /** When it joined the queue, which may be well after it came, and whether that was short then. */
  long queuedAt;

  boolean inShortQueue;
  Standing standing = Standing.NONE;

  /** Whether its flow sheltered it when it came. */
  boolean sheltered;

  private final Resources resources;
  private final Blame.@Nullable Entry entry;
  private final List<Booking> bookings = new ArrayList<>(1);
  private boolean hasPermits;
  private boolean working;
  private volatile boolean onThread;
  private long onThreadSince;

  /** When its work began. One that has waited must first get a thread again, which is no work. */
  private volatile long workingSince;

  private volatile boolean resuming;
  private int runningAtStart;
  private boolean metered;
  private volatile @Nullable Meter meter;
  private long lookedAtAge;
  private boolean blamed;

  Ticket(
      Bulkheads owner,
      Resources resources,
      Flow flow,
      Blame.@Nullable Entry entry,
      boolean readsOnly,
      long arrivedAt) {
    super(owner, arrivedAt);
    this.resources = resources;
    this.flow = flow;
    this.entry = entry;
    this.readsOnly = readsOnly;
    bulkhead = flow.bulkhead();
  }

  public String bulkheadName() {
    return bulkhead.permits.name;
  }

  /** What it adds to the cost of its visit: see {@link Crowding}. */
  public double visitCost() {
    return flow.visitCost;
  }

  /** What its like have added over the last minute or so. */
  public double usualVisitCost() {
    return flow.usualVisitCost;
  }

  public @Nullable PageLoad page() {
    return flow.page;
  }

  /** The calling thread begins the application's work, or takes it up again after an async wait. */
  public void enterThread() {
    ThreadVitals current = resources.vitals.currentThread();
    thread = current;
    if (resuming) {
      workingSince = owner.clock.nanos();
      resuming = false;
    }
    if (metered && meter == null) {
      meter = resources.startMeter(current);
    }
    if (!onThread) {
      owner.update(this::retakeThread);
    }
  }

  /** The calling thread is done with the application's work. An async request lives on. */
  public void leaveThread(boolean async) {
    thread = null;
    Meter running = meter;
    if (running != null) {
      running.stop();
    }
    if (async) {
      owner.update(this::goAsync);
    }
  }

  /**
   * The response will stream for long: the request gives back all but its thread, if it has one.
   */
  public void stream() {
    owner.update(
        now -> {
          stopWorking(false, now);
          givePermitsBack(false, now);
          flow.charge(now);
        });
  }

  /** Whether others are refused, or wait long, for something that the request holds. */
  public boolean keepsOthersOut() {
    return owner.compute(
        now -> isGranted() && flow.uses.stream().anyMatch(use -> isWanted(use, now)), false);
  }

  /** What its flow was last held back by, if by anything. */
  public @Nullable Shortage shortage() {
    return owner
        .compute(
            now -> Optional.ofNullable(flow.heldBy).map(use -> Shortage.of(use.resource)), false)
        .orElse(null);
  }

  /** Gives everything back, after work that tells what the flow's requests are like. */
  public void finish() {
    owner.update(now -> leave(true, now));
  }

  /** Gives up the place, or whatever was granted, because the client has left. */
  public void abandon() {
    if (isWaiting() || isGranted()) {
      owner.update(
          now -> {
            flow.tally.givenUp++;
            flow.tally.started -= isGranted() ? 1 : 0;
            leave(false, now);
          });
    }
  }

  /** Gives up the place, or whatever was granted. The time that it was held is not a sample. */
  @Override
  public void close() {
    if (isWaiting() || isGranted()) {
      owner.update(now -> leave(false, now));
    }
  }

  void start(long now) {
    bulkhead = flow.bulkhead();
    flow.running++;
    metered = flow.tally.started++ < METERED_PER_TICK;
    hasPermits = true;
    flow.permitsOf(bulkhead).holding.take(now);
    if (flow.routeMax != null) {
      flow.routeMax.holding.take(now);
    }
    if (flow.reserve != null) {
      flow.reserve.taken++;
    }
    working = true;
    workingSince = now;
    resuming = isWaiting();
    flow.working.take(now);
    runningAtStart = (int) flow.contention.load + 1;
    resources.working.add(this);
    for (int i = 0; i < flow.pools.size(); i++) {
      bookings.add(new Booking(flow.pools.get(i), now));
    }
    grant(now);
    retakeThread(now);
  }

  Booking bookingOf(PoolUse use) {
    for (Booking booking : bookings) {
      if (booking.use == use) {
        return booking;
      }
    }
    var booking = new Booking(use, grantedAt);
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

  /** Lets a running request count before it has finished, each time that its age has doubled. */
  void look(long now) {
    long age = now - workingSince - blockedNanos;
    if (!isBlocked && age > Math.max(2 * lookedAtAge, Bulkheads.TICK_NANOS / 2)) {
      lookedAtAge = age;
      bookings.forEach(booking -> booking.lapseIfLate(now));
      blamed = blamed || (entry != null && !resuming && entry.isTaking(age));
      Meter running = meter;
      if (running != null) {
        running.reportSoFar(flow);
      }
    }
  }

  private boolean isWanted(Use use, long now) {
    boolean holds =
        switch (use.resource.kind) {
          case ROUTE_MAX, BULKHEAD -> hasPermits;
          case THREADS -> onThread && use.weight > 0;
          case POOL -> use.holding.count() > 0;
          case PROCESSORS, HEAP, CONTENTION -> false;
        };
    return holds && use.resource.uses.stream().anyMatch(other -> FairQueue.isKeptOut(other, now));
  }

  private void retakeThread(long now) {
    if (isGranted() && !onThread) {
      onThread = true;
      onThreadSince = now;
      flow.threads.take(now);
      flow.charge(now);
    }
  }

  /**
   * A long poll holds nothing. But other threads may be at work for an async request, which is
   * assumed if a route names its bulkhead, or if such threads are seen to keep a pool busy.
   */
  private void goAsync(long now) {
    giveThreadBack(true, now);
    bookings.forEach(booking -> booking.end(true, now));
    if (flow.key.lane().bulkhead() == null && !resources.isBusyInBackground()) {
      stopWorking(true, now);
    }
    flow.charge(now);
  }

  private void leave(boolean ran, long now) {
    if (isWaiting()) {
      owner.queue.remove(this);
    } else if (isGranted()) {
      stopWorking(ran, now);
      giveThreadBack(ran, now);
      givePermitsBack(ran, now);
      flow.running--;
      flow.charge(now);
    }
    end();
  }

  private void stopWorking(boolean ran, long now) {
    boolean teaches = ran && entry != null; // Borrows are not seen behind the Java API.
    for (int i = 0; i < bookings.size(); i++) {
      bookings.get(i).end(teaches, now);
    }
    if (!working) {
      return;
    }
    working = false;
    resources.working.remove(this);
    flow.working.end(grantedAt, ran, now);
    if (ran) {
      long nanos = now - workingSince - blockedNanos;
      if (flow.outlier.kind() != Outlier.Kind.SLOW) { // Those would look like a queue.
        flow.contention.noteFinished(grantedAt, runningAtStart, nanos, now);
      }
      if (entry != null) {
        entry.took(nanos);
        bookings.forEach(Booking::finish);
      }
      Meter stopped = meter;
      if (stopped != null) {
        stopped.report(flow);
      }
    }
  }

  private void giveThreadBack(boolean ran, long now) {
    if (onThread) {
      onThread = false;
      flow.threads.end(onThreadSince, ran, now);
    }
  }

  private void givePermitsBack(boolean ran, long now) {
    if (hasPermits) {
      hasPermits = false;
      flow.permitsOf(bulkhead).holding.end(grantedAt, ran, now);
      if (flow.routeMax != null) {
        flow.routeMax.holding.end(grantedAt, ran, now);
      }
      if (flow.reserve != null) {
        flow.reserve.taken--;
      }
    }
  }
}
