package io.governor.core.bulkhead;

import io.governor.core.client.Client;
import io.governor.core.learn.Mean;
import io.governor.core.learn.Outlier;
import io.governor.core.learn.Template;
import io.governor.core.learn.UsualTime;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Requests that are alike: in their routes, their template and priority, and in what stands out.
 */
final class Flow {
  /** What tells one flow from another. Callers of the Java API have no template. */
  record Key(Lane lane, @Nullable Template template, Priority priority, Outlier outlier) {
    Key with(Outlier other) {
      return new Key(lane, template, priority, other);
    }
  }

  /** What has become of the flow's requests since the last tick. */
  static final class Tally {
    int asked;

    /** Those of the asked that are part of a visit, and those of these that begin one. */
    int ofVisits;

    int ofNewcomers;

    int shed;
    int started;
    int refused;

    /** Those whose client left, and those that a deadline or a written number turned away. */
    int givenUp;
  }

  final Key key;
  final Priority priority;
  final Outlier outlier;
  final ArrayDeque<Ticket> waiters = new ArrayDeque<>();

  /** Those of the waiters that the flow {@link #shelters}. */
  final ArrayDeque<Ticket> inside = new ArrayDeque<>();

  /** The resources that every request of the flow needs, in the order that they are asked. */
  final List<Use> uses = new ArrayList<>();

  final List<PoolUse> pools = new ArrayList<>();
  final Holding threads = new Holding();
  final UsualTime processorNanos = new UsualTime();
  final Mean allocatedBytes = new Mean();
  final Contention contention;
  final Rates rates = new Rates();

  /** The requests that are at work: on a thread, or async while other threads work for them. */
  final Holding working = new Holding();

  @Nullable Use routeMax;
  @Nullable Quota routeQueue;
  @Nullable Quota reserve;
  Tally tally = new Tally();

  /** The use that last had no room for one of its requests. */
  @Nullable Use heldBy;

  /** Set while its queue on auto is full. A refused ticket never changes, so it serves for all. */
  volatile @Nullable Ticket lastRefused;

  /** How often the client that was last refused has been refused lately. */
  volatile int refusalsOfClient = 1;

  /** What {@link Crowding} last made of the flow. */
  volatile boolean blamed;

  volatile double visitCost;
  volatile double usualVisitCost;
  final Mean visitCosts = new Mean();
  volatile @Nullable PageLoad page;
  double secondsAtEase;

  long heldAt;
  int running;
  boolean active;

  /** The latest request's path and client, to name the flow by. */
  String path = "";

  @Nullable Client client;

  private final Map<Bulkhead, Use> permits = new LinkedHashMap<>();
  private final Bulkhead named;
  private final AtomicInteger refusedAtOnce = new AtomicInteger();

  /** The bulkhead is the one that its routes name, or else {@code workers}. */
  Flow(Key key, Bulkhead named, Contention contention) {
    this.key = key;
    this.named = named;
    priority = key.priority();
    outlier = key.outlier();
    this.contention = contention;
    uses.add(new Use(this, contention, working));
  }

  /** Its requests' bulkhead: the one that a route names, or the pool that most of them use. */
  Bulkhead bulkhead() {
    for (int i = 0; key.lane().bulkhead() == null && i < pools.size(); i++) {
      if (pools.get(i).isUsual()) {
        return pools.get(i).pool.bulkhead;
      }
    }
    return named;
  }

  /**
   * Refuses a request without the lock, if its queue is full. A surge is mostly refusals, and its
   * threads would otherwise keep the lock from those that give connections back.
   */
  @Nullable Ticket refuseAtOnce() {
    Ticket refused = lastRefused;
    if (refused != null) {
      refusedAtOnce.incrementAndGet();
    }
    return refused;
  }

  Use permitsOf(Bulkhead bulkhead) {
    Use use = permits.get(bulkhead);
    if (use == null) {
      use = add(new Use(this, bulkhead.permits, new Holding()));
      permits.put(bulkhead, use);
    }
    return use;
  }

  PoolUse useOf(PoolResource pool) {
    for (PoolUse use : pools) {
      if (use.pool == pool) {
        return use;
      }
    }
    PoolUse use = add(new PoolUse(this, pool));
    pools.add(use);
    return use;
  }

  @Nullable Use findUseOf(Resource resource) {
    for (int i = 0; i < uses.size(); i++) {
      if (uses.get(i).resource == resource) {
        return uses.get(i);
      }
    }
    return null;
  }

  <U extends Use> U add(U use) {
    uses.add(use);
    if (active) {
      use.resource.uses.add(use);
    }
    return use;
  }

  /** Whether one more request may start. If not, {@link #heldBy} tells why. */
  boolean hasRoom(long now) {
    Use own = permitsOf(bulkhead());
    for (int i = 0; i < uses.size(); i++) {
      Use use = uses.get(i);
      boolean needed = use.resource.kind != ResourceKind.BULKHEAD || use == own;
      if (needed && !use.resource.hasRoomFor(use, now)) {
        if (use != heldBy && FairQueue.isShed(this)) {
          // The flow is no less of an overload because something else now holds it back first.
          use.overShare = true;
          use.resource.overload.takeOver(now);
        }
        heldBy = use;
        heldAt = now;
        return false;
      }
    }
    return true;
  }

  void charge(long now) {
    for (int i = 0; i < uses.size(); i++) {
      uses.get(i).charge(now);
    }
  }

  /** Sets what a request of the flow is charged, ahead of the next tick. */
  void weigh(long now) {
    uses.forEach(use -> use.weight = use.resource.weightOf(use, now));
  }

  boolean hasUnusedReserve() {
    return reserve != null && reserve.unused() > 0;
  }

  boolean mayUseReserveIn(Resource resource) {
    return reserve != null && resource.reserves.contains(reserve);
  }

  /** Whether a written {@code max} says how many may run, so that no estimate should. */
  boolean isExact() {
    return (routeMax != null && Double.isFinite(routeMax.resource.capacity))
        || bulkhead().rule.kind() == BulkheadRule.Kind.EXACT;
  }

  /** Whether its next request has waited so long that holding it back any further would lose it. */
  boolean isNearlyOverdue(long now) {
    return waitsOnAuto()
        && longestWaitNanos(now) > Overload.LONGEST_WAIT_NANOS - 2 * Overload.LONG_WAIT_NANOS;
  }

  /** Whether a request goes ahead of newcomers, and keeps the deep queue in an overload. */
  boolean shelters(Standing standing) {
    return standing == Standing.INSIDE && !blamed;
  }

  boolean isOrdinary() {
    return outlier.kind() == Outlier.Kind.NONE;
  }

  /** The wait that its route or else its bulkhead writes, or null for auto. */
  @Nullable Duration writtenPatience() {
    Duration own = key.lane().patience();
    return own != null ? own : bulkhead().rule.waiting().patience();
  }

  /** Whether the conf leaves it to Governor how many of its requests wait, and for how long. */
  boolean waitsOnAuto() {
    return writtenPatience() == null
        && bulkhead().queue.most == null
        && (routeQueue == null || routeQueue.most == null);
  }

  long longestWaitNanos(long now) {
    return waiters.isEmpty() ? 0 : now - waiters.element().arrivedAt;
  }

  boolean hasAskedLately(long now) {
    return rates.hasAskedLately(now) || !waiters.isEmpty() || lastRefused != null;
  }

  boolean isIdle(long now) {
    return running == 0 && waiters.isEmpty() && rates.isIdle(now) && !holdsConnections();
  }

  /** Folds the time since the last tick into the averages. */
  void tick(long elapsedNanos, long now) {
    lastRefused = null;
    int refused = refusedAtOnce.getAndSet(0);
    if (heldBy != null) {
      tally.asked += refused;
      tally.refused += refused;
      heldBy.resource.refusedLately += refused;
    }
    double weight =
        rates.tick(
            tally.asked + tally.shed, tally.started, working.nanos.value(), (double) elapsedNanos);
    threads.tick(elapsedNanos, weight, now);
    working.tick(elapsedNanos, weight, now);
    for (Use use : uses) {
      if (use.holding != threads && use.holding != working) {
        use.holding.tick(elapsedNanos, weight, now);
      }
    }
  }

  /** A flow that splits off starts from what is known of the one that its requests were in. */
  void startFrom(Flow parent, long now) {
    processorNanos.startFrom(parent.processorNanos);
    allocatedBytes.startFrom(parent.allocatedBytes);
    if (contention != parent.contention) {
      contention.startFrom(parent.contention);
    }
    parent.pools.forEach(use -> useOf(use.pool).startFrom(use));
    if (outlier.kind() == Outlier.Kind.UNTRIED_CLIENTS) {
      // Most of them are the clients who made the parent's usual share.
      for (Use use : uses) {
        Use parents = parent.findUseOf(use.resource);
        if (parents != null) {
          use.usualShare = parents.usualShare;
          use.holding.nanos.startFrom(parents.holding.nanos);
        }
      }
    }
    weigh(now);
  }

  private boolean holdsConnections() {
    return pools.stream().anyMatch(use -> use.load > 0);
  }
}
