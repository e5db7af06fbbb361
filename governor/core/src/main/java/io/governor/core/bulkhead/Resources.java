package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.core.time.ThreadVitals;
import io.governor.core.time.Vitals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Every resource and written number. They outlive reloads, since running requests hold them, so
 * there are as many as the confs have named.
 */
final class Resources {
  final Processors processors;

  /** The requests that are at work. They are bounded by the threads, or by a bulkhead. */
  final Set<Ticket> working = new LinkedHashSet<>();

  final HiddenPools hiddenPools = new HiddenPools();
  final Vitals vitals;
  private final Threads threads;
  private final Heap heap;
  private final List<Resource> all = new ArrayList<>();
  private final Map<String, Bulkhead> bulkheads = new LinkedHashMap<>();
  private final Map<String, PoolResource> pools = new LinkedHashMap<>();
  private final Map<String, Resource> routeMaxes = new HashMap<>();
  private final Map<String, Quota> reserves = new HashMap<>();
  private final Map<String, Quota> routeQueues = new HashMap<>();

  Resources(Vitals vitals, long now) {
    this.vitals = vitals;
    threads = listed(new Threads());
    processors = listed(new Processors(vitals, now));
    heap = listed(new Heap(vitals));
  }

  /** Installs a conf's numbers. Those that it no longer has stop binding. */
  void configure(
      Collection<BulkheadRule> rules, Collection<RouteBounds> routes, ThreadLimit limit, long now) {
    threads.limit = limit;
    threads.adjustCapacity(now);
    rules.forEach(this::install);
    all.forEach(resource -> resource.reserves.clear());
    routeMaxes.values().forEach(max -> max.capacity = Double.POSITIVE_INFINITY);
    reserves.values().forEach(reserve -> reserve.most = null);
    routeQueues.values().forEach(queue -> queue.most = null);
    routes.forEach(this::install);
  }

  /** Gives a new flow its use of each resource that its requests need from the start. */
  Flow newFlow(Flow.Key key, Contention contention, long now) {
    Lane lane = key.lane();
    Bulkhead named = bulkhead(requireNonNullElse(lane.bulkhead(), BulkheadRule.WORKERS));
    var flow = new Flow(key, named, contention);
    Resource max = routeMaxes.get(lane.maxOf());
    flow.routeMax = max == null ? null : flow.add(new Use(flow, max, new Holding()));
    flow.reserve = reserves.get(lane.reserveOf());
    flow.routeQueue = routeQueues.get(lane.queueOf());
    flow.permitsOf(named);
    if (named.rule.kind() == BulkheadRule.Kind.POOL) {
      flow.useOf(requireNonNull(pools.get(named.rule.name())));
    }
    if (key.template() != null || named.rule.name().equals(BulkheadRule.WORKERS)) {
      flow.add(new Use(flow, threads, flow.threads));
    }
    if (key.template() != null) {
      flow.add(new Use(flow, processors, flow.threads));
      flow.add(new Use(flow, heap, flow.threads));
    }
    flow.weigh(now);
    return flow;
  }

  List<Resource> all() {
    return all;
  }

  Bulkhead bulkhead(String name) {
    return requireNonNull(bulkheads.get(name));
  }

  Collection<PoolResource> pools() {
    return pools.values();
  }

  PoolResource pool(String name) {
    return requireNonNull(pools.get(name));
  }

  /** What limits the bulkhead's requests together, and keeps its reserves. */
  Resource limiting(Bulkhead bulkhead) {
    return bulkhead.hasOwnLimit()
        ? bulkhead.permits
        : bulkhead.rule.kind() == BulkheadRule.Kind.POOL ? pool(bulkhead.rule.name()) : threads;
  }

  /** A route at its own max is the conf's wish, and no reason to degrade the rest of the site. */
  boolean isUnderPressure(Bulkhead bulkhead, List<Flow> flows) {
    return limiting(bulkhead).overload.isUnderPressure()
        || flows.stream()
            .anyMatch(
                flow ->
                    flow.bulkhead() == bulkhead && flow.uses.stream().anyMatch(Resources::contends))
        || (bulkhead.rule.name().equals(BulkheadRule.WORKERS)
            && Stream.of(threads, processors, heap)
                .anyMatch(resource -> resource.overload.isUnderPressure()));
  }

  private static boolean contends(Use use) {
    return use.resource.kind == ResourceKind.CONTENTION && use.resource.overload.isUnderPressure();
  }

  boolean isBusyInBackground() {
    return pools.values().stream().anyMatch(PoolResource::isBusyInBackground);
  }

  /** Runs on the request's thread, without the lock. */
  Meter startMeter(ThreadVitals thread) {
    threads.areVirtual = thread.isVirtual();
    return new Meter(thread);
  }

  /** Installs one bulkhead, and returns it. */
  Bulkhead install(BulkheadRule rule) {
    Bulkhead bulkhead = bulkheads.get(rule.name());
    if (bulkhead == null) {
      bulkhead = new Bulkhead(rule);
      bulkheads.put(rule.name(), bulkhead);
      listed(bulkhead.permits);
    }
    bulkhead.configure(rule);
    if (rule.kind() == BulkheadRule.Kind.POOL && !pools.containsKey(rule.name())) {
      pools.put(rule.name(), listed(new PoolResource(bulkhead)));
    }
    return bulkhead;
  }

  /** If two routes have one match, the first wins. */
  private void install(RouteBounds route) {
    if (route.max() != null) {
      Resource max =
          routeMaxes.computeIfAbsent(
              route.route(), name -> listed(new Resource(ResourceKind.ROUTE_MAX, name)));
      max.capacity = Double.isFinite(max.capacity) ? max.capacity : route.max();
    }
    if (route.reserve() != null && install(reserves, route.route(), route.reserve())) {
      limiting(bulkhead(route.bulkhead()))
          .reserves
          .add(requireNonNull(reserves.get(route.route())));
    }
    if (route.queue() != null) {
      install(routeQueues, route.route(), route.queue());
    }
  }

  private static boolean install(Map<String, Quota> quotas, String route, int most) {
    Quota quota = quotas.computeIfAbsent(route, name -> new Quota(name));
    boolean first = quota.most == null;
    quota.most = requireNonNullElse(quota.most, most);
    return first;
  }

  private <R extends Resource> R listed(R resource) {
    all.add(resource);
    return resource;
  }
}
