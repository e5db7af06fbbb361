package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;

import io.governor.core.learn.Blame;
import io.governor.core.learn.Outlier;
import io.governor.core.time.ThreadVitals;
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

  /** It may change while the request runs: see {@link #look}. */
  volatile Flow flow;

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
  private volatile @Nullable Holds holds;

  /** When its work began. One that has waited must first get a thread again, which is no work. */
  private volatile long workingSince;

  private volatile boolean resuming;
  private int runningAtStart;
  private boolean metered;
  private volatile @Nullable Meter meter;
  private long lookedAtAge;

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
    if (isGranted() && !holds().isOnThread()) {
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
          if (isGranted()) {
            stopWorking(false, now);
            holds().givePermitsBack(false, now);
            flow.charge(now);
          }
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
    metered = flow.tally.started++ < METERED_PER_TICK;
    workingSince = now;
    resuming = isWaiting();
    runningAtStart = (int) flow.contention.load + 1;
    holds = new Holds(flow, bulkhead, now);
    resources.working.add(this);
    grant(now);
  }

  /** Whether it has been granted after a wait, and has not got a thread again yet. */
  boolean isResuming() {
    return resuming;
  }

  /** Only a ticket that has been granted has any. */
  Holds holds() {
    return requireNonNull(holds);
  }

  /**
   * Lets a running request count before it has finished, each time that its age has grown by a
   * third. If its client has been found greedy meanwhile, it moves to the flow of such clients, or
   * those who came with it would go on being charged for it. But if none of those has overtaken it,
   * all of them may hang, and it stays as a sign of that. Untried clients need no such sign, since
   * each of them is tried only once.
   */
  void look(Flows flows, long now) {
    long age = now - workingSince - blockedNanos;
    if (!isBlocked && age > Math.max(lookedAtAge + lookedAtAge / 3, Bulkheads.TICK_NANOS / 2)) {
      lookedAtAge = age;
      holds().bookings().forEach(booking -> booking.lapseIfLate(now));
      if (entry != null && !resuming) {
        entry.isTaking(age, holds().connectionNanos(now));
      }
      Meter running = meter;
      if (running != null) {
        running.reportSoFar(flow);
      }
    }
    Outlier outlier = entry == null ? flow.outlier : entry.reconsidered();
    if (outlier.isGreedy()
        && outlier.kind() != flow.outlier.kind()
        && (flow.working.hasOvertaken(grantedAt)
            || flow.outlier.kind() == Outlier.Kind.UNTRIED_CLIENTS)) {
      Flow greedy = flows.known(flow.key.with(outlier));
      if (greedy != null && greedy.active) {
        holds().moveTo(greedy, now);
        flow = greedy;
      }
    }
  }

  private boolean isWanted(Use use, long now) {
    return holds().includes(use)
        && use.resource.uses.stream().anyMatch(other -> FairQueue.isKeptOut(other, now));
  }

  private void retakeThread(long now) {
    if (isGranted()) {
      holds().takeThread(now);
    }
  }

  /**
   * A long poll holds nothing. But other threads may be at work for an async request, which is
   * assumed if a route names its bulkhead, or if such threads are seen to keep a pool busy.
   */
  private void goAsync(long now) {
    if (!isGranted()) {
      return;
    }
    holds().giveThreadBack(true, now);
    holds().endBookings(true, now);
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
      holds().giveThreadBack(ran, now);
      holds().givePermitsBack(ran, now);
      flow.running--;
      flow.charge(now);
    }
    end();
  }

  private void stopWorking(boolean ran, long now) {
    Holds held = holds();
    held.endBookings(ran && entry != null, now); // Borrows are not seen behind the Java API.
    if (!held.stopWorking(ran, now)) {
      return;
    }
    resources.working.remove(this);
    if (ran) {
      long nanos = now - workingSince - blockedNanos;
      if (flow.outlier.kind() != Outlier.Kind.SLOW) { // Those would look like a queue.
        flow.contention.noteFinished(grantedAt, runningAtStart, nanos, now);
      }
      if (entry != null) {
        entry.took(nanos, held.connectionNanos(now));
        held.bookings().forEach(Booking::finish);
      }
      Meter stopped = meter;
      if (stopped != null) {
        stopped.report(flow);
      }
    }
  }
}
