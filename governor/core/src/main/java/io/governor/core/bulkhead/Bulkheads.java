package io.governor.core.bulkhead;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.governor.core.conf.Mode;
import io.governor.core.learn.Blame;
import io.governor.core.time.Scheduler;
import io.governor.core.time.Vitals;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * All of a node's capacity, and the way in to it. It outlives reloads. Thread-safe; never blocks.
 * See the package's note.
 */
public final class Bulkheads {
  /** Averages, shares and deadlines are brought up to date this often, while any flow is active. */
  static final long TICK_NANOS = MILLISECONDS.toNanos(20);

  /** A review of this many flows takes about a millisecond. */
  private static final int FLOWS_PER_TICK = 256;

  final FairQueue queue;
  final Scheduler clock;

  private final CombiningLock lock = new CombiningLock();
  private final Resources resources;
  private final Flows flows;
  private final Blame blame;
  private final Crowding crowding;
  private final LockFreePermits lockFree = new LockFreePermits(this);
  private List<Bulkhead> inConf = List.of();
  private boolean allDryRun;
  private boolean ticking;
  private long tickedAt;
  private volatile boolean underPressure;

  /** The seed keeps outsiders from telling which clients share a counter. */
  public Bulkheads(WaitSlots slots, Scheduler clock, Vitals vitals, long seed) {
    this.clock = clock;

    queue = new FairQueue(slots);
    resources = new Resources(vitals, clock.nanos());
    flows = new Flows(resources);
    blame = new Blame(seed, clock.nanos());
    crowding = new Crowding(blame, clock.nanos());
  }

  /** Applies a conf. Running requests finish, even if they are more than it allows. */
  public void configure(
      Collection<BulkheadRule> rules,
      Collection<RouteBounds> routes,
      ThreadLimit threads,
      Mode confMode) {
    update(
        now -> {
          lockFree.closeAll(now);
          resources.configure(rules, routes, threads, now);
          inConf = rules.stream().map(rule -> resources.bulkhead(rule.name())).toList();
          allDryRun = confMode == Mode.DRY_RUN;
        });
  }

  /** The turns at the connections of a database's pool. */
  public PoolTurns turnsAt(BulkheadRule pool) {
    return lock.compute(
        () -> {
          resources.install(pool);
          return new PoolTurns(this, resources.pool(pool.name()), flows);
        });
  }

  /** Asks leave for a request to run. */
  public Ticket enter(Claim claim) {
    long start = clock.nanos();
    long arrivedAt = start - claim.lagNanos();
    Blame.Entry entry =
        blame.arrive(claim.method(), claim.path(), claim.client(), claim.visitor(), start);
    var key = new Flow.Key(claim.lane(), entry.template, claim.priority(), entry.outlier);
    Flow known = flows.known(key);
    boolean sheltered = known != null && known.shelters(claim.standing());
    Ticket ticket = known == null || sheltered ? null : known.refuseAtOnce();
    if (ticket == null) {
      ticket =
          compute(
              now -> {
                Flow flow = flows.of(key, claim, now);
                var asked = new Ticket(this, resources, flow, entry, claim.readsOnly(), arrivedAt);
                asked.standing = claim.standing();
                lockFree.close(asked.bulkheadName(), now);
                queue.offer(asked, true, now);
                return asked;
              },
              false);
    }
    if (ticket.refusal() != null) {
      ticket.flow.refusalsOfClient = entry.countRefusal(start);
    }
    return ticket;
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
          lockFree.close(bulkhead, now);
          queue.offer(ticket, mayWait, now);
          lockFree.openAfter(ticket);
          return ticket;
        },
        false);
  }

  /**
   * A quicker way to a permit for the Java API, which is open only at times.
   *
   * @return what gives the permit back, however often it is run; or null, to ask by {@link #enter}
   */
  public @Nullable Runnable tryEnterWithoutLock(String bulkhead) {
    return lockFree.tryTake(bulkhead);
  }

  /** Counts a request that degradation turned away as demand all the same. */
  public void noteShed(Claim claim) {
    Blame.Entry entry = blame.arrive(claim.method(), claim.path(), claim.client(), clock.nanos());
    var key = new Flow.Key(claim.lane(), entry.template, claim.priority(), entry.outlier);
    update(now -> flows.of(key, claim, now).tally.shed++);
  }

  /** Whether some resource is overloaded, or would be but for what degradation sheds. */
  public boolean isUnderPressure() {
    return underPressure;
  }

  public Crowding crowding() {
    return crowding;
  }

  public CapacityStatus status() {
    return lock.compute(
        () -> {
          lockFree.closeAll(clock.nanos());
          return CapacityStatus.of(resources, inConf, flows.active(), clock.nanos());
        });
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
   * lock first decides. The change may be made on another thread.
   */
  <T> T compute(LongFunction<T> change, boolean mayFree) {
    return lock.compute(() -> apply(change, mayFree));
  }

  /** Completing a future runs its callbacks, which must not find the lock held. */
  void wakeLater(CompletableFuture<Void> decided) {
    lock.runAfterwards(() -> decided.complete(null));
  }

  private <T> T apply(LongFunction<T> change, boolean mayFree) {
    long now = clock.nanos();
    T result = change.apply(now);
    // The timer may wait long for a processor in a surge, so any change also does what is due.
    boolean due = ticking && now - tickedAt >= TICK_NANOS + periodNanos();
    if (due) {
      review(now);
    }
    if (mayFree || due) {
      queue.dispatch(now);
    }
    if (!ticking && !flows.active().isEmpty()) {
      ticking = true;
      tickedAt = now;
      clock.after(TICK_NANOS, this::tick);
    }
    return result;
  }

  private void tick() {
    resources.processors.measure(clock.nanos());
    update(
        now -> {
          if (now - tickedAt >= periodNanos() - TICK_NANOS / 2) {
            review(now);
          }
          ticking = !flows.active().isEmpty();
          if (ticking) {
            clock.after(TICK_NANOS, this::tick);
          }
        });
  }

  /** A review looks at every active flow, so very many get one less often while nobody waits. */
  private long periodNanos() {
    return TICK_NANOS * (queue.isEmpty() ? 1 + flows.active().size() / FLOWS_PER_TICK : 1);
  }

  private void review(long now) {
    long elapsedNanos = now - tickedAt;
    tickedAt = now;
    lockFree.closeAll(now);
    resources.hiddenPools.sample(resources.working, elapsedNanos, now);
    resources.working.forEach(ticket -> ticket.look(flows, now));
    int open = flows.active().stream().mapToInt(flow -> flow.running + flow.waiters.size()).sum();

    int places = queue.places();
    flows.active().forEach(flow -> flow.tick(elapsedNanos, now));
    flows.active().forEach(flow -> flow.contention.tickOnce(open, places, elapsedNanos, now));
    resources.hiddenPools.all().forEach(pool -> pool.tick(open, places, elapsedNanos, now));
    resources.all().forEach(resource -> resource.tick(open, places, elapsedNanos, now));
    crowding.tick(flows.active(), elapsedNanos, now);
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
