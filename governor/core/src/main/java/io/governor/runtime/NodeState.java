package io.governor.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.admin.Meters;
import io.governor.core.admission.Enforcement;
import io.governor.core.admission.GatedSite;
import io.governor.core.admission.PressureSignal;
import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.bulkhead.WaitSlots;
import io.governor.core.cache.ResponseCache;
import io.governor.core.gate.Gates;
import io.governor.core.gate.LocalSpentRecord;
import io.governor.core.gate.Secret;
import io.governor.core.gate.SpentRecord;
import io.governor.core.gate.Widget;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.page.Wording;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.pool.Pool;
import io.governor.core.time.Scheduler;
import io.governor.core.time.Vitals;
import io.governor.core.visitor.Reception;
import io.governor.core.visitor.WaitingRoom;
import io.governor.queue.table.Queues;
import io.governor.redis.Cluster;
import io.governor.redis.ClusterSettings;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All state that outlives a reload, and the one place where it is put together with a conf. */
public final class NodeState implements AutoCloseable {
  final Queues queues;
  final Meters meters = new Meters(NodeState::chance);
  final @Nullable Cluster cluster;

  private final Scheduler clock;
  private final SecureRandom random = new SecureRandom();
  private final WaitSlots waitSlots = new WaitSlots(0);
  private final Bulkheads bulkheads;
  private final Limiters limiters;
  private final Limiters challengeLimiters;
  private final ResponseCache cache;
  private final WaitingRoom room;
  private final Secret ownSecret = Secret.random(random);
  private final SpentRecord spent;
  private final Map<String, Pool> pools = new HashMap<>();
  private final Supplier<@Nullable Borrower> currentBorrower;

  /**
   * Starts with no conf in effect. A simulation passes its own clock and vitals, and a seed that
   * makes its run repeatable.
   */
  public NodeState(
      ClusterSettings settings,
      Supplier<@Nullable Borrower> currentBorrower,
      Scheduler clock,
      Vitals vitals,
      long seed) {
    long heapBytes = vitals.maxHeapBytes();
    this.clock = clock;
    queues = new Queues(clock::nanos);
    bulkheads = new Bulkheads(waitSlots, clock, vitals, seed);
    room = new WaitingRoom(bulkheads.crowding(), clock, seed);
    challengeLimiters = new Limiters(clock, random, heapBytes / 4, null);
    cache = new ResponseCache(clock, InstantSource.system(), heapBytes);
    this.currentBorrower = currentBorrower;
    cluster =
        settings.hasRedis() ? Cluster.start(settings, clock, Clock.systemUTC(), random) : null;
    limiters = new Limiters(clock, random, heapBytes, cluster == null ? null : cluster.store());
    spent =
        cluster == null
            ? new LocalSpentRecord(InstantSource.system(), heapBytes)
            : cluster.spentRecord();
  }

  /**
   * Puts a conf into effect. The steps that can fail come first, so that a failure changes nothing.
   */
  public Enforcement adopt(Conf conf, Host.Fit fit, Map<String, ConnectionSource> provided) {
    if (conf.cluster().hasRedis() && cluster == null) {
      throw conf.top().section("cluster").mistake("joining a cluster needs a restart");
    }
    Policy policy = conf.policy();
    List<DatabaseRule> added =
        policy.databases().values().stream()
            .filter(rule -> !pools.containsKey(rule.name()))
            .toList();
    pools.putAll(Pools.open(added, provided, bulkheads, currentBorrower, clock));

    fit.apply().run();
    waitSlots.resize(fit.mostWaiting());
    var poolsInUse = new LinkedHashMap<String, Pool>();
    policy
        .databases()
        .forEach(
            (name, rule) -> {
              Pool pool = requireNonNull(pools.get(name));
              pool.configure(rule);
              poolsInUse.put(name, pool);
            });
    bulkheads.configure(
        policy.bulkheads().values(), policy.routeBounds(), fit.threads(), policy.mode());
    Map<String, Limiter> limitersInUse = limiters.adopt(policy.limits().values());
    limitersInUse.values().forEach(limiter -> limiter.liftBans(policy.clients()));
    queues.adopt(
        conf.queues(),
        name -> requireNonNull(pools.get(name)),
        name -> requireNonNull(limitersInUse.get(name)).pace());
    room.configure(policy.waitingRoom(), conf.cluster().nodes());
    Secret secret = requireNonNullElse(policy.secret(), ownSecret);
    var pressure = new PressureSignal(policy.pressure(), bulkheads);
    return new Enforcement(
        policy,
        gates(policy, secret, pressure),
        new Reception(room, policy.waitingRoom(), policy.clients(), policy.pages(), secret, random),
        limitersInUse,
        cache,
        pressure,
        bulkheads,
        poolsInUse,
        waitSlots,
        meters,
        clock,
        NodeState::chance);
  }

  /** The pools that are open though the policy has dropped them: an application may hold one. */
  List<String> poolsMissingFrom(Policy policy) {
    return pools.keySet().stream().filter(name -> !policy.databases().containsKey(name)).toList();
  }

  @Override
  public void close() {
    queues.close();
    if (cluster != null) {
      cluster.close();
    }
    pools.values().forEach(Pool::close);
  }

  private static double chance() {
    return ThreadLocalRandom.current().nextDouble();
  }

  private Gates gates(Policy policy, Secret secret, PressureSignal pressure) {
    Wording wording = policy.pages().wording();
    return new Gates(
        policy.gates(),
        new GatedSite(policy, pressure),
        new Widget(wording.textsUnder("gate."), wording.fixedLanguage(), wording.files()),
        secret,
        spent,
        challengeLimiters,
        InstantSource.system(),
        random);
  }
}
