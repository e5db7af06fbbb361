package io.governor.bench.overload;

import static io.governor.bench.server.Contender.BOOT;
import static io.governor.bench.server.Contender.GOVERNOR;
import static io.governor.bench.server.Contender.GOVERNOR_BY_HAND;
import static io.governor.bench.server.Contender.GRADIENT2;
import static io.governor.bench.server.Contender.SEMAPHORE;
import static io.governor.bench.server.Contender.STARTER;
import static io.governor.bench.server.Contender.STOCK;

import io.governor.bench.server.Contender;
import io.governor.core.conf.Words;
import java.util.Arrays;
import java.util.List;

/** Every scenario by name, and the servers that it is meant for. */
enum Scenario {
  CALM(Group.FIRST_TABLE),
  SURGE(Group.FIRST_TABLE),
  BURST(Group.FIRST_TABLE),
  FLOOD(Group.FIRST_TABLE),
  SLOWDOWN(Group.FIRST_TABLE),
  NEIGHBOUR(Group.FIRST_TABLE),
  ROOMY(Group.FIRST_TABLE),
  POOLLESS(Group.FIRST_TABLE),
  PRIORITY(Group.FIRST_TABLE),
  HIDDEN_POOL(Group.FIRST_TABLE),
  PROCESSOR_BOUND(Group.FIRST_TABLE),
  CLOSED_LOOP(Group.HEALTHY),
  QUICK_LOOP(Group.HEALTHY),
  LONG_POLLS(Group.HEALTHY),
  STALL(Group.HEALTHY),
  LONG_TAIL(Group.HEALTHY),
  LONG_CALLS(Group.HEALTHY),
  SLOW_VENDOR(Group.FAULTS),
  HANG(Group.FAULTS),
  POOL_HANG(Group.FAULTS),
  CACHE_LOST(Group.FAULTS),
  HOT_ROW(Group.FAULTS),
  HOG(Group.FAULTS),
  PROCESSOR(Group.SHORTAGES),
  HEAP(Group.SHORTAGES),
  BIG_POOL(Group.SHORTAGES),
  QUICK_SURGE(Group.SHORTAGES),
  COLD(Group.SHORTAGES),
  RETRIES(Group.SHORTAGES),
  TENANTS(Group.SHORTAGES),
  JOURNEY(Group.VISITS),
  SALE(Group.VISITS),
  SWARM(Group.VISITS);

  enum Group {
    FIRST_TABLE,
    HEALTHY,
    FAULTS,
    SHORTAGES,
    VISITS;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }

  final Group group;

  Scenario(Group group) {
    this.group = group;
  }

  Plan plan(Sizes sizes) {
    return switch (this) {
      case CALM -> FirstTable.calm(sizes);
      case SURGE -> FirstTable.surge(sizes);
      case BURST -> FirstTable.burst(sizes);
      case FLOOD -> FirstTable.flood(sizes);
      case SLOWDOWN -> FirstTable.slowdown(sizes);
      case NEIGHBOUR -> FirstTable.neighbour(sizes);
      case ROOMY -> FirstTable.roomy(sizes);
      case POOLLESS -> FirstTable.poolless(sizes);
      case PRIORITY -> FirstTable.priority(sizes);
      case HIDDEN_POOL -> FirstTable.hiddenPool(sizes);
      case PROCESSOR_BOUND -> FirstTable.processorBound(sizes);
      case CLOSED_LOOP -> Healthy.closedLoop(sizes);
      case QUICK_LOOP -> Healthy.quickLoop(sizes);
      case LONG_POLLS -> Healthy.longPolls(sizes);
      case STALL -> Healthy.stall(sizes);
      case LONG_TAIL -> Healthy.longTail(sizes);
      case LONG_CALLS -> Healthy.longCalls(sizes);
      case SLOW_VENDOR -> Faults.slowVendor(sizes);
      case HANG -> Faults.hang(sizes);
      case POOL_HANG -> Faults.poolHang(sizes);
      case CACHE_LOST -> Faults.cacheLost(sizes);
      case HOT_ROW -> Faults.hotRow(sizes);
      case HOG -> Faults.hog(sizes);
      case PROCESSOR -> Shortages.processor(sizes);
      case HEAP -> Shortages.heap(sizes);
      case BIG_POOL -> Shortages.bigPool(sizes);
      case QUICK_SURGE -> Shortages.quickSurge(sizes);
      case COLD -> Shortages.cold(sizes);
      case RETRIES -> Shortages.retries(sizes);
      case TENANTS -> Shortages.tenants(sizes);
      case JOURNEY -> Visits.journey(sizes);
      case SALE -> Visits.sale(sizes);
      case SWARM -> Visits.swarm(sizes);
    };
  }

  /** Real traffic meets a conf with no routes. */
  boolean isRealTraffic() {
    return group != Group.FIRST_TABLE;
  }

  /** The servers that it runs on unless others are named. */
  List<Contender> contenders() {
    if (!isRealTraffic()) {
      return Arrays.stream(Contender.values())
          .filter(contender -> !contender.onlyRefuses() && contender != BOOT)
          .filter(contender -> !contender.isAsItComes())
          .toList();
    }
    return this == QUICK_LOOP || this == QUICK_SURGE
        ? List.of(STOCK, SEMAPHORE, GRADIENT2, GOVERNOR, BOOT, STARTER)
        : List.of(STOCK, SEMAPHORE, GRADIENT2, GOVERNOR_BY_HAND, GOVERNOR);
  }

  /** Whether this server is a form of Governor that is meant to meet the targets. */
  boolean judges(Contender contender) {
    return switch (contender) {
      case GOVERNOR, STARTER -> true;
      // Only the conf can say what is critical.
      case GOVERNOR_LEARNED, LISTENER_9, LISTENER_10, LISTENER_11, STARTER_3, STARTER_4 ->
          this != PRIORITY && this != TENANTS;
      // A filter cannot wait without a thread.
      case FILTER ->
          switch (this) {
            case CALM, SURGE, FLOOD, SLOWDOWN, NEIGHBOUR, PRIORITY -> true;
            default -> false;
          };
      default -> false;
    };
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
