package io.governor.runtime;

import io.governor.admin.AdminServer;
import io.governor.admin.AdminSettings;
import io.governor.admin.MeterSink;
import io.governor.admin.Monitor;
import io.governor.core.admission.Admission;
import io.governor.core.admission.Enforcement;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.core.http.Request;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.Pool;
import io.governor.core.pool.ReplaceableSource;
import io.governor.core.time.JvmVitals;
import io.governor.core.time.SystemScheduler;
import io.governor.queue.DurableQueue;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Governor: the conf in force, reloaded when it is saved. Thread-safe. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private final ThreadLocal<@Nullable Borrower> borrower = new ThreadLocal<>();
  private final NodeState state;
  private final SystemScheduler timer = new SystemScheduler("timer");
  private final SystemScheduler reloadTimer = new SystemScheduler("reload");
  private final Host host;
  private final boolean dryRun;
  private final Map<String, ConnectionSource> provided = new LinkedHashMap<>();
  private final Reloader reloader;
  private final Conf atStart;
  private final Monitor monitor;
  private volatile @Nullable AdminServer admin;
  private volatile Conf conf;
  private volatile Host.Fit fit;
  private volatile Enforcement enforcement;
  private volatile boolean ready;
  private Map<String, Integer> sizesFollowed;

  /**
   * Reads the conf and puts it into effect.
   *
   * @param provided the application's own pools, by the name that the conf knows them by; each is
   *     one that {@link ConnectionSource#of(DataSource)} takes
   * @param dryRun whether to act as if the conf said {@code mode = dry-run}
   * @throws ConfException if the conf is wrong, in which case nothing is left running
   */
  public Node(
      ConfSource source, Host host, Map<String, ? extends DataSource> provided, boolean dryRun) {
    this.host = host;
    this.dryRun = dryRun;
    provided.forEach(
        (name, pool) ->
            this.provided.put(
                name, new ReplaceableSource(ConnectionSource.of(pool).orElseThrow())));
    sizesFollowed = providedSizes();
    var sources = new Sources(source.file());
    atStart = read(source.reader().apply(sources));
    fit = host.fit(atStart);
    state =
        new NodeState(
            atStart.cluster(),
            borrower::get,
            timer,
            new JvmVitals(),
            new SecureRandom().nextLong());
    try {
      enforcement = state.adopt(atStart, fit, this.provided);
    } catch (RuntimeException e) {
      state.close();
      timer.close();
      throw e;
    }
    conf = atStart;
    reloader = new Reloader(source, sources, this::check, reloadTimer);
    monitor = Monitor.start(state.meters, new NodeView(this, state));
    try {
      openAdminPort(atStart.admin());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    reloadTimer.every(ConfWatcher.POLL_NANOS, this::reloadIfSaved);
  }

  /**
   * For the launcher, which has an admin port also when the conf names none.
   *
   * @throws ConfException if it cannot be bound
   */
  public void openDefaultAdminPort() {
    openAdminPort(atStart.admin().orDefaultPort());
  }

  /** Where the dashboard is, if an admin port is open. */
  public Optional<String> adminUrl() {
    return Optional.ofNullable(admin).map(AdminServer::url);
  }

  /** Keeps the meters in an application's registry, at most a second behind, until closed. */
  public void publishTo(MeterSink sink) {
    monitor.publishTo(sink);
  }

  /** Starts a request's way through the layers. */
  public Admission admission(Request request, long lagNanos) {
    return new Admission(enforcement, request, lagNanos);
  }

  /**
   * Sets the request for which this thread borrows connections, or null for none. Returns the
   * previous one.
   */
  public @Nullable Borrower borrowAs(@Nullable Borrower current) {
    Borrower before = borrower.get();
    borrower.set(current);
    return before;
  }

  public Enforcement enforcement() {
    return enforcement;
  }

  public Conf conf() {
    return conf;
  }

  public Host.Fit fit() {
    return fit;
  }

  public ConfStatus confStatus() {
    return reloader.status();
  }

  public DurableQueue queue(String name) {
    return state.queues.get(name);
  }

  /** Whether the applications have started and are not draining, for {@code /ready}. */
  public void setReady(boolean ready) {
    this.ready = ready;
  }

  public boolean isReady() {
    return ready;
  }

  /**
   * Governs a pool that an application declares after the start.
   *
   * @param name one that no database or bulkhead has yet, or that of an earlier pool, which this
   *     one then replaces
   * @return what the application should borrow from
   */
  public synchronized Pool govern(String name, ConnectionSource pool) {
    if (provided.get(name) instanceof ReplaceableSource earlier) {
      earlier.replaceBy(pool);
      followResizedPools();
    } else {
      provided.put(name, new ReplaceableSource(pool));
      try {
        check(conf.whole()).apply();
      } catch (RuntimeException e) {
        provided.remove(name);
        throw e;
      }
      sizesFollowed = providedSizes();
    }
    return Objects.requireNonNull(enforcement.pools().get(name));
  }

  /**
   * Applies the conf in force again, after the host has found out more, such as its number of
   * threads.
   */
  public synchronized void refit() {
    check(conf.whole()).apply();
  }

  @Override
  public void close() {
    ready = false;
    reloadTimer.close();
    synchronized (this) {
      Optional.ofNullable(admin).ifPresent(AdminServer::close);
      monitor.close();
      state.close();
      timer.close();
    }
  }

  private synchronized void openAdminPort(AdminSettings settings) {
    if (admin == null && settings.isOpen()) {
      admin = AdminServer.open(settings, monitor);
    }
  }

  /** Holds the lock, so that no pool is added between checking an edit and applying it. */
  private synchronized void reloadIfSaved() {
    reloader.poll();
    followResizedPools();
  }

  /** The application may resize its pools while it runs, as through JMX. */
  private void followResizedPools() {
    Map<String, Integer> sizes = providedSizes();
    if (!sizes.equals(sizesFollowed)) {
      sizesFollowed = sizes;
      try {
        check(conf.whole()).apply();
      } catch (RuntimeException e) {
        LOG.error(
            "The pools now have the sizes {}, which the conf does not fit. {}",
            sizes,
            e.getMessage());
      }
    }
  }

  /** Validates an edit and changes nothing. The result applies it. */
  Reloader.Edit check(Setting whole) {
    if (whole.flattened().isEmpty() && !conf.whole().flattened().isEmpty()) {
      throw whole.mistake("the conf is empty; to lift every limit, write mode = dry-run");
    }
    Conf next = read(whole);
    Host.Fit nextFit = host.fit(next);
    List<String> needRestart = keysThatNeedRestart(next);
    return () -> {
      enforcement = state.adopt(next, nextFit, provided);
      fit = nextFit;
      conf = next;
      return needRestart;
    };
  }

  /** A database that was removed is named once, in place of its keys. */
  private List<String> keysThatNeedRestart(Conf next) {
    List<String> removed =
        state.poolsMissingFrom(next.policy()).stream().map(name -> "databases." + name).toList();
    Stream<String> changed =
        atStart.keysChangedIn(next).stream()
            .filter(key -> Conf.isReadAtStart(key) || host.needsRestartFor(key))
            .filter(key -> removed.stream().noneMatch(database -> key.startsWith(database + ".")));
    return Stream.concat(removed.stream(), changed).sorted().toList();
  }

  private Conf read(Setting whole) {
    return Conf.read(whole, providedSizes(), dryRun);
  }

  private Map<String, Integer> providedSizes() {
    var sizes = new LinkedHashMap<String, Integer>();
    provided.forEach((name, pool) -> sizes.put(name, pool.size()));
    return sizes;
  }
}
