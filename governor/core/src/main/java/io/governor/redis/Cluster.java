package io.governor.redis;

import static java.util.Objects.requireNonNull;

import io.governor.core.gate.SpentRecord;
import io.governor.core.limit.BanFeed;
import io.governor.core.limit.Counts;
import io.governor.core.limit.SharedStore;
import io.governor.core.time.SystemScheduler;
import io.governor.core.time.Ticker;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's place in a cluster: its connections to Redis, and the heartbeat that restores them.
 * Thread-safe. Whoever starts it closes it, which leaves no thread.
 */
public final class Cluster implements AutoCloseable {
  static final long BEAT_NANOS = 200_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final int MOST_CAUSES = 16;

  private final ClusterSettings settings;
  private final Endpoint redis;
  private final Locator locator;
  private final Script script;
  private final Clock wallClock;
  private final ClusterNode node;
  private final SystemScheduler heartbeats = new SystemScheduler("heartbeat");
  private final Set<String> causesLogged = new HashSet<>();
  private final Set<String> adviceLogged = new HashSet<>();
  private final Set<SharedBans> banFeeds = ConcurrentHashMap.newKeySet();
  private volatile ClusterStatus status;
  private double epoch;
  private boolean closed;

  /** Does not connect until {@link #beat} is called. */
  Cluster(
      ClusterSettings settings,
      Script script,
      Ticker ticker,
      Clock wallClock,
      RandomGenerator random) {
    this.settings = settings;
    this.script = script;
    this.wallClock = wallClock;
    redis = requireNonNull(settings.redis(), "cluster.redis is not set");
    locator = Locator.of(redis, settings, ticker);
    var leases = new Leases(ticker, random);
    var liveness = new Liveness(ticker, leases.newId());
    node =
        new ClusterNode(
            settings.nodes(),
            ticker,
            new CurrentSession(),
            liveness,
            leases,
            new KnownRefusals(),
            new LastCounts(),
            new LongAdder());
    status =
        new ClusterStatus(redis.toString(), false, 0, settings.nodes(), wallClock.instant(), null);
  }

  /**
   * Joins the cluster. Waits for one attempt to connect; if that fails, the node starts on its own
   * share and keeps trying.
   *
   * @param settings must have {@code redis}
   * @param random tells this node from the others, so each must have its own seed
   */
  public static Cluster start(
      ClusterSettings settings, Ticker ticker, Clock wallClock, RandomGenerator random) {
    var cluster = new Cluster(settings, new Script(), ticker, wallClock, random);
    cluster.beat();
    cluster.heartbeats.every(BEAT_NANOS, cluster::beat);
    return cluster;
  }

  public SharedStore store() {
    return new SharedStore() {
      @Override
      public Counts counts(String name, Counts local) {
        return new SharedCounts(node, name, local);
      }

      @Override
      public BanFeed bans(String limit, BanFeed.Listener listener) {
        var feed = new SharedBans(node, limit, listener, banFeeds::remove);
        banFeeds.add(feed);
        return feed;
      }
    };
  }

  public SpentRecord spentRecord() {
    return new SharedSpentRecord(node.redis(), wallClock);
  }

  /** As of the latest heartbeat. */
  public ClusterStatus status() {
    return status;
  }

  /** How many claims on shared limits this node has decided on its own share, without Redis. */
  public long decidedAlone() {
    return node.decidedAlone().sum();
  }

  @Override
  public void close() {
    heartbeats.close();
    synchronized (this) {
      closed = true;
      Session session = node.redis().session();
      if (session != null) {
        session.close();
      }
      locator.close();
    }
  }

  CurrentSession redis() {
    return node.redis();
  }

  /** Tells Redis that this node lives, on a new session if the last one has ended. */
  synchronized void beat() {
    if (closed) {
      return;
    }
    Session last = node.redis().session();
    if (last != null && last.failure() == null) {
      beatOn(last, /* returning= */ false);
      return;
    }
    if (last != null) {
      if (status.connected()) {
        report(0, last.failure());
      }
      last.close();
    }
    var session = new Session(locator, settings, script, node.ticker(), wallClock);
    beatOn(session, /* returning= */ true);
    // Requests may use the session only now that the heartbeat and the leases have been sent.
    node.redis().use(session);
  }

  private void beatOn(Session session, boolean returning) {
    Answer answer = session.failure() == null ? session.ask(node.liveness().beat(returning)) : null;
    if (answer == null) {
      if (session.failure() != null) {
        report(0, session.failure());
      }
      return;
    }
    session.keepAlive();
    node.leases().renew(session, returning || answer.epoch() != epoch);
    epoch = answer.epoch();
    banFeeds.forEach(feed -> feed.readNew(session, answer.epoch()));
    if (answer.mark() > 0) {
      adviseOnce(
          "has evicted keys. Each eviction may reset a count, and voids every gate's passes. Give"
              + " it more memory, or set its maxmemory-policy to noeviction");
    }
    if (session.forbidsInfo()) {
      adviseOnce(
          "forbids INFO, so each new connection counts as a loss of its data, and voids every"
              + " gate's passes. Add +info to the user's ACL");
    }
    report((int) answer.remaining(), null);
  }

  private void adviseOnce(String advice) {
    if (adviceLogged.add(advice)) {
      LOG.warn("Redis at {} {}", redis, advice);
    }
  }

  private void report(int nodesHeard, @Nullable String failure) {
    ClusterStatus old = status;
    boolean connected = failure == null;
    if (connected && !old.connected()) {
      LOG.info("Shared limits are counted in Redis at {}", redis);
      causesLogged.clear();
    } else if (failure != null) {
      warnOnceOf(failure);
    }
    status =
        new ClusterStatus(
            old.redis(),
            connected,
            nodesHeard,
            old.nodes(),
            connected == old.connected() ? old.since() : wallClock.instant(),
            connected ? old.lastError() : failure);
  }

  /**
   * Logs each kind of failure once. The failure that prevents a reconnection, such as a changed
   * password, is often not the one that ended the connection.
   */
  private void warnOnceOf(String failure) {
    String kind = failure.replaceAll("\\d+", "");
    if (causesLogged.size() == MOST_CAUSES || !causesLogged.add(kind)) {
      return;
    }
    if (causesLogged.size() == 1) {
      LOG.warn(
          "Redis at {} is out of reach ({}). Meanwhile this node uses 1/{} of each shared limit,"
              + " and any gated route answers 503",
          redis,
          failure,
          settings.nodes());
    } else {
      LOG.warn("Redis at {} is still out of reach, for another reason ({})", redis, failure);
    }
  }
}
