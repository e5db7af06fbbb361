package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.conf.Mode;
import io.governor.core.learn.Blame;
import io.governor.core.time.Scheduler;
import io.governor.core.time.Vitals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * All of a node's capacity, and the way in to it. It outlives reloads. Thread-safe; never blocks.
 * See the package's note.
 */
public final class Bulkheads {
  /** Averages, shares and deadlines are brought up to date this often, while any flow is active. */
  static final long TICK_NANOS = MILLISECONDS.toNanos(20);

  final FairQueue queue;

  private final Scheduler clock;
  private final Resources resources;
  private final Flows flows;
  private final Blame blame;
  private List<Bulkhead> inConf = List.of();
  private boolean allDryRun;
  private List<CompletableFuture<Void>> toWake = new ArrayList<>();
  private boolean ticking;
  private long tickedAt;
  private volatile boolean underPressure;

  /** The seed keeps outsiders from telling which clients share a counter. */
  public Bulkheads(WaitingRoom room, Scheduler clock, Vitals vitals, long seed) {
    this.clock = clock;
    queue = new FairQueue(room);
    resources = new Resources(vitals, clock.nanos());
    flows = new Flows(resources);
    blame = new Blame(seed, clock.nanos());
  }

  /** Applies a conf. Running requests finish, even if they are more than it allows. */
  public void configure(
      Collection<BulkheadRule> rules,
      Collection<RouteBounds> routes,
      ThreadLimit threads,
      Mode confMode) {
    update(
        now -> {
          resources.configure(rules, routes, threads, now);
          inConf = rules.stream().map(rule -> resources.bulkhead(rule.name())).toList();
          allDryRun = confMode == Mode.DRY_RUN;
        });
  }

  /** The turns at the connections of a database's pool. */
  public synchronized PoolTurns turnsAt(BulkheadRule pool) {
    resources.install(pool);
    return new PoolTurns(this, resources.pool(pool.name()), flows);
  }

  /** Asks leave for a request to run. */
  public Ticket enter(Claim claim) {
    return compute(
        now -> {
          Blame.Entry entry = blame.arrive(claim.method(), claim.path(), claim.client(), now);
          Flow flow = flows.of(claim, entry, now);
          var ticket =
              new Ticket(this, resources, flow, entry, claim.readsOnly(), now - claim.lagNanos());
          queue.offer(ticket, true, now);
          return ticket;
        },
        false);
  }

  /**
   * Asks a bulkhead for a permit through the Java API.
   *
   * @param mayWait false to have an answer at once
   */
  public Ticket enter(String bulkhead, boolean mayWait) {
    return compute(
        now -> {
          var ticket = new Ticket(this, resources, flows.ofApi(bulkhead, now), null, false, now);
          queue.offer(ticket, mayWait, now);
          return ticket;
        },
        false);
  }

  /** Counts a request that degradation turned away as demand all the same. */
  public void noteShed(Claim claim) {
    update(
        now -> {
          Blame.Entry entry = blame.arrive(claim.method(), claim.path(), claim.client(), now);
          flows.of(claim, entry, now).tally.shed++;
        });
  }

  /** Whether some resource is overloaded, or would be but for what degradation sheds. */
  public boolean isUnderPressure() {
    return underPressure;
  }

  public synchronized CapacityStatus status() {
    return CapacityStatus.of(resources, inConf, flows.active(), clock.nanos());
  }

  /** Makes a change that may free something. */
  void update(LongConsumer change) {
    compute(
        now -> {
          change.accept(now);
          return true;
        },
        true);
  }

  /**
   * The one way to change any state. A release and a deadline may coincide: whichever takes the
   * lock first decides. Completing a future runs its callbacks, which must not find the lock held.
   */
  <T> T compute(LongFunction<T> change, boolean mayFree) {
    T result;
    List<CompletableFuture<Void>> decided;
    synchronized (this) {
      long now = clock.nanos();
      result = change.apply(now);
      if (mayFree) {
        queue.dispatch(now);
      }
      if (!ticking && !flows.active().isEmpty()) {
        ticking = true;
        tickedAt = now;
        clock.after(TICK_NANOS, this::tick);
      }
      if (toWake.isEmpty()) {
        return result;
      }
      decided = toWake;
      toWake = new ArrayList<>();
    }
    decided.forEach(future -> future.complete(null));
    return result;
  }

  void wakeLater(CompletableFuture<Void> decided) {
    toWake.add(decided);
  }

  private void tick() {
    resources.processors.measure(clock.nanos());
    update(this::review);
  }

  private void review(long now) {
    ticking = false;
    long elapsedNanos = Math.max(1, now - tickedAt);
    resources.working.forEach(ticket -> ticket.look(now));
    flows.active().forEach(flow -> flow.tick(elapsedNanos, now));
    resources.all().forEach(resource -> resource.tick(elapsedNanos, now));
    flows.active().forEach(flow -> flow.tally = new Flow.Tally());
    queue.expire(now);
    resources.pools().forEach(pool -> pool.expire(now));
    flows.retireIdle(now);
    // A bulkhead on a dry run of its own is left out, or it would shed other routes in earnest.
    underPressure =
        inConf.stream()
            .anyMatch(
                b -> (allDryRun || !b.isDryRun()) && resources.isUnderPressure(b, flows.active()));
  }
}
