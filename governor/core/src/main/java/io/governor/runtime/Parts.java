package io.governor.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.admin.Meters;
import io.governor.core.admission.GatedSite;
import io.governor.core.admission.Layers;
import io.governor.core.admission.PressureSignal;
import io.governor.core.bulkhead.Bulkhead;
import io.governor.core.bulkhead.WaitingRoom;
import io.governor.core.cache.ResponseCache;
import io.governor.core.gate.Gates;
import io.governor.core.gate.LocalSpentRecord;
import io.governor.core.gate.Secret;
import io.governor.core.gate.SpentRecord;
import io.governor.core.gate.Widget;
import io.governor.core.learn.LaneLearner;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import io.governor.core.page.Wording;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.pool.Pool;
import io.governor.core.time.Processors;
import io.governor.core.time.SystemScheduler;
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
final class Parts implements AutoCloseable {
  final SystemScheduler clock = new SystemScheduler("timer");
  final Queues queues = new Queues(clock);
  final Meters meters = new Meters(Parts::chance);
  final @Nullable Cluster cluster;

  private final long heapBytes = Runtime.getRuntime().maxMemory();
  private final Processors processors = Processors.ofThisProcess();
  private final SecureRandom random = new SecureRandom();
  private final WaitingRoom room = new WaitingRoom(0);
  private final LaneLearner learner = new LaneLearner(clock.nanos());
  private final Limiters limiters;
  private final Limiters challengeLimiters = new Limiters(clock, random, heapBytes / 4, null);
  private final ResponseCache cache = new ResponseCache(clock, InstantSource.system(), heapBytes);
  private final Secret ownSecret = Secret.random(random);
  private final SpentRecord spent;
  private final Map<String, Bulkhead> bulkheads = new HashMap<>();
  private final Map<String, Pool> pools = new HashMap<>();
  private final Supplier<@Nullable Borrower> currentBorrower;

  Parts(ClusterSettings settings, Supplier<@Nullable Borrower> currentBorrower) {
    this.currentBorrower = currentBorrower;
    cluster =
        settings.hasRedis() ? Cluster.start(settings, clock, Clock.systemUTC(), random) : null;
    limiters = new Limiters(clock, random, heapBytes, cluster == null ? null : cluster.store());
    spent =
        cluster == null
            ? new LocalSpentRecord(InstantSource.system(), heapBytes)
            : cluster.spentRecord();
  }

  /** Puts a conf into effect. All that can fail comes first. */
  Layers adopt(Conf conf, Host.Fit fit, Map<String, ConnectionSource> provided) {
    if (conf.cluster().hasRedis() && cluster == null) {
      throw conf.top().section("cluster").mistake("joining a cluster needs a restart");
    }
    Policy policy = conf.policy();
    List<DatabaseRule> added =
        policy.databases().values().stream()
            .filter(rule -> !pools.containsKey(rule.name()))
            .toList();
    pools.putAll(Pools.open(added, provided, currentBorrower, clock));

    fit.apply().run();
    room.resize(fit.mostWaiting());
    var poolsInUse = new LinkedHashMap<String, Pool>();
    policy
        .databases()
        .forEach(
            (name, rule) -> {
              Pool pool = requireNonNull(pools.get(name));
              pool.configure(rule);
              poolsInUse.put(name, pool);
            });
    var bulkheadsInUse = new LinkedHashMap<String, Bulkhead>();
    fit.bulkheads()
        .forEach(
            (name, rule) -> {
              Bulkhead bulkhead =
                  bulkheads.computeIfAbsent(
                      name, n -> new Bulkhead(rule, room, clock, processors, random.nextLong()));
              bulkhead.configure(rule, policy.reservesIn(name));
              bulkheadsInUse.put(name, bulkhead);
            });
    Map<String, Limiter> limitersInUse = limiters.adopt(policy.limits().values());
    queues.adopt(
        conf.queues(),
        name -> requireNonNull(pools.get(name)),
        name -> requireNonNull(limitersInUse.get(name)).pace());
    var pressure = PressureSignal.of(policy, bulkheadsInUse, clock);
    return new Layers(
        policy,
        gates(policy, pressure),
        limitersInUse,
        cache,
        pressure,
        bulkheadsInUse,
        poolsInUse,
        learner,
        room,
        meters,
        clock,
        Parts::chance);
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
    clock.close();
  }

  private static double chance() {
    return ThreadLocalRandom.current().nextDouble();
  }

  private Gates gates(Policy policy, PressureSignal pressure) {
    Wording wording = policy.pages().wording();
    return new Gates(
        policy.gates(),
        new GatedSite(policy, pressure),
        new Widget(wording.textsUnder("gate."), wording.fixedLanguage(), wording.files()),
        requireNonNullElse(policy.secret(), ownSecret),
        spent,
        challengeLimiters,
        InstantSource.system(),
        random);
  }
}
