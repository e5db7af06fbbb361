package io.governor.admin;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Function.identity;

import io.governor.core.admission.Observer;
import io.governor.core.client.Client;
import io.governor.core.conf.Mode;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Policy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts what becomes of requests. Counts are exact; who the clients are is taken from a sample.
 * Its tables are keyed by names from the conf, and so bounded by it. Thread-safe; it outlives
 * reloads.
 */
public final class Meters implements Observer {
  /** Stands for the bulkhead of a request that needed none. No name in a conf is like it. */
  static final String NO_BULKHEAD = "(none)";

  /**
   * The keys that name no client: that of a limit with no key, and an empty key from the Java API.
   */
  private static final Set<String> NOBODY_IN_PARTICULAR = Set.of("everyone", "");

  /** What is left of a client's weight after a second, so that the last few seconds count. */
  private static final double CLIENTS_FADE = 0.7;

  /** The requests that a bulkhead served, and the sum of their latencies. */
  record Work(LongAdder requests, LongAdder nanos) {}

  /** The clients and the routes of refusals. */
  record Sample(HeavyHitters clients, HeavyHitters routes) {
    Sample() {
      this(new HeavyHitters(), new HeavyHitters());
    }
  }

  private record Tally(
      LongAdder count, Sampler sampler, RefusedClients whom, Sample sinceLastTick) {}

  final LongAdder offered = new LongAdder();
  final Map<String, Work> work = new ConcurrentHashMap<>();
  final HeavyHitters addresses = new HeavyHitters();
  final HeavyHitters accounts = new HeavyHitters();
  final Notices notices;
  private final Map<Cause, Tally> refusals = new ConcurrentHashMap<>();
  private final Map<Cause, LongAdder> delays = new ConcurrentHashMap<>();
  private final Map<Cause, LongAdder> abandonments = new ConcurrentHashMap<>();
  private final LongAdder abandoned = new LongAdder();
  private final LongAdder failed = new LongAdder();
  private final Latencies latencies = new Latencies();
  private final DoubleSupplier chance;
  private final Sampler arrivals;

  /** The supplier gives random numbers from 0 to 1, on any thread. */
  public Meters(DoubleSupplier chance) {
    this.chance = chance;
    arrivals = new Sampler(chance);
    notices = new Notices(chance);
  }

  @Override
  public void offered(Client client) {
    offered.increment();
    long weight = arrivals.weigh();
    if (weight > 0) {
      addresses.add(client.address().key(), weight);
      accounts.add(client.account(), weight);
    }
  }

  @Override
  public void arrived(Request request, Client client, Policy policy, Plan plan) {
    notices.inspect(request, client, policy, plan);
  }

  @Override
  public void refused(Refusal refusal, boolean dryRun, Supplier<String> key) {
    count(refusal, dryRun, key, () -> null);
  }

  @Override
  public void refused(
      Refusal refusal, boolean dryRun, Supplier<String> key, Request request, Plan plan) {
    count(refusal, dryRun, key, () -> FlowNames.ofRoute(request, plan));
  }

  @Override
  public void delayed(Refusal otherwise, boolean dryRun) {
    entry(delays, Cause.of(otherwise, mode(dryRun)), LongAdder::new).increment();
  }

  @Override
  public void abandoned(@Nullable Refusal awaited) {
    abandoned.increment();
    if (awaited != null) {
      entry(abandonments, Cause.of(awaited, Mode.ENFORCE), LongAdder::new).increment();
    }
  }

  @Override
  public void failed() {
    failed.increment();
  }

  @Override
  public void served(@Nullable String bulkhead, long nanos) {
    Work done = workOf(requireNonNullElse(bulkhead, NO_BULKHEAD));
    done.requests().increment();
    done.nanos().add(nanos);
    latencies.record(nanos);
  }

  Totals totals(long now) {
    return new Totals(
        now,
        offered.sum(),
        failed.sum(),
        sums(refusals, Tally::count),
        sums(delays, identity()),
        sums(abandonments, identity()),
        abandoned.sum(),
        latencies.counts());
  }

  /** The keys that the cause has lately refused most. */
  List<HeavyHitters.Share> mostRefusedBy(Cause cause, int count) {
    Tally tally = refusals.get(cause);
    return tally == null ? List.of() : tally.whom().top(count);
  }

  /** The key that has lately had most of the cause's refusals, if one has. */
  Optional<String> mainClientOf(Cause cause) {
    return mostRefusedBy(cause, 1).stream()
        .filter(top -> top.share() > 0.5)
        .map(HeavyHitters.Share::key)
        .filter(key -> !NOBODY_IN_PARTICULAR.contains(key))
        .findFirst();
  }

  /**
   * Moves the clients and routes that the cause has refused since the last call into the given
   * sample.
   */
  void moveSample(Cause cause, Sample to) {
    Tally tally = refusals.get(cause);
    if (tally != null) {
      tally.sinceLastTick().clients().moveTo(to.clients());
      tally.sinceLastTick().routes().moveTo(to.routes());
    }
  }

  /** Call this once a second. */
  void age() {
    arrivals.adjustStride();
    addresses.fade(CLIENTS_FADE);
    accounts.fade(CLIENTS_FADE);
    for (Tally tally : refusals.values()) {
      tally.sampler().adjustStride();
      tally.whom().age();
    }
  }

  /** Starts the usual counts at zero: Prometheus cannot see the rise of one that starts above. */
  void expect(Policy policy) {
    for (var limit : policy.limits().values()) {
      tally(new Cause(Layer.LIMIT, limit.name(), Reason.OVER_RATE, limit.mode(), null));
    }
    for (var bulkhead : policy.bulkheads().values()) {
      tally(new Cause(Layer.BULKHEAD, bulkhead.name(), Reason.QUEUE_FULL, bulkhead.mode(), null));
      tally(
          new Cause(
              Layer.BULKHEAD, bulkhead.name(), Reason.WAITED_TOO_LONG, bulkhead.mode(), null));
      workOf(bulkhead.name());
    }
  }

  /** Drops the counts of the rules that a reload has removed. */
  void forget(Policy old, Policy now) {
    for (Map<Cause, ?> counts : List.of(refusals, delays, abandonments)) {
      counts.keySet().removeIf(c -> c.originIn(old).isPresent() && c.originIn(now).isEmpty());
    }
    work.keySet().removeIf(name -> !name.equals(NO_BULKHEAD) && !now.bulkheads().containsKey(name));
  }

  private void count(
      Refusal refusal, boolean dryRun, Supplier<String> key, Supplier<@Nullable String> route) {
    Tally tally = tally(Cause.of(refusal, mode(dryRun)));
    tally.count().increment();
    long weight = tally.sampler().weigh();
    if (weight > 0) {
      String whom = key.get();
      tally.whom().add(whom, weight);
      tally
          .sinceLastTick()
          .clients()
          .add(NOBODY_IN_PARTICULAR.contains(whom) ? null : whom, weight);
      tally.sinceLastTick().routes().add(route.get(), weight);
    }
  }

  private Tally tally(Cause cause) {
    return entry(
        refusals,
        cause,
        () -> new Tally(new LongAdder(), new Sampler(chance), new RefusedClients(), new Sample()));
  }

  private Work workOf(String bulkhead) {
    return entry(work, bulkhead, () -> new Work(new LongAdder(), new LongAdder()));
  }

  /**
   * Looks first, because computeIfAbsent takes a lock for any key that is not the first of its bin.
   */
  private static <K, V> V entry(Map<K, V> map, K key, Supplier<V> fresh) {
    V known = map.get(key);
    return known != null ? known : map.computeIfAbsent(key, absent -> fresh.get());
  }

  private static <V> Map<Cause, Long> sums(Map<Cause, V> counts, Function<V, LongAdder> counter) {
    var sums = new HashMap<Cause, Long>();
    counts.forEach((cause, count) -> sums.put(cause, counter.apply(count).sum()));
    return sums;
  }

  private static Mode mode(boolean dryRun) {
    return dryRun ? Mode.DRY_RUN : Mode.ENFORCE;
  }
}
