package io.governor.runtime;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.admin.AdminServer;
import io.governor.admin.AdminSettings;
import io.governor.admin.Monitor;
import io.governor.admin.Observed;
import io.governor.core.admission.Admission;
import io.governor.core.admission.Gauge;
import io.governor.core.admission.Layers;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.core.http.Request;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.Pool;
import io.governor.core.time.SystemScheduler;
import io.governor.queue.DurableQueue;
import io.governor.queue.QueueStatistics;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Governor: the conf in force, reloaded when it is saved. Thread-safe. */
public final class Node implements Observed, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final Pattern READ_AT_START =
      Pattern.compile(
          "(admin|cluster)\\..*|databases\\.[^.]+\\.(url|user|password|jndi|hikari\\..*)");

  private final ThreadLocal<@Nullable Borrower> borrower = new ThreadLocal<>();
  private final Parts parts;
  private final SystemScheduler reloader = new SystemScheduler("reload");
  private final ConfSource source;
  private final Host host;
  private final boolean dryRun;
  private final Map<String, HikariDataSource> provided;
  private final ConfWatcher watcher;
  private final Conf atStart;
  private final Monitor monitor;
  private volatile @Nullable AdminServer admin;
  private volatile Conf conf;
  private volatile Host.Fit fit;
  private volatile Layers layers;
  private volatile ConfStatus status;
  private volatile boolean ready;

  /**
   * Reads the conf and puts it into effect.
   *
   * @param provided the application's own pools, by the name that the conf knows them by
   * @param dryRun whether to act as if the conf said {@code mode = dry-run}
   * @throws ConfException if the conf is wrong, in which case nothing is left running
   */
  public Node(
      ConfSource source, Host host, Map<String, HikariDataSource> provided, boolean dryRun) {
    this.source = source;
    this.host = host;
    this.dryRun = dryRun;
    this.provided = new LinkedHashMap<>(provided);
    var sources = new Sources(source.file());
    atStart = read(source.reader().apply(sources));
    fit = host.fit(atStart);
    parts = new Parts(atStart.cluster(), borrower::get);
    try {
      layers = parts.adopt(atStart, fit, provided);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
    conf = atStart;
    status = new ConfStatus(source.file().toString(), 1, Instant.now(), null, List.of());
    watcher = new ConfWatcher(sources);
    monitor = Monitor.start(parts.meters, this);
    try {
      openAdminPort(atStart.admin());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    reloader.every(ConfWatcher.POLL_NANOS, this::reloadIfSaved);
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
  public void publishTo(MeterRegistry registry) {
    monitor.publishTo(registry);
  }

  /** Starts a request's way through the layers. */
  public Admission admission(Request request, long lagNanos) {
    var admission = new Admission(layers, request, lagNanos);
    parts.meters.watchForProxy(request, admission.client());
    return admission;
  }

  /** Says for which request, if any, this thread now borrows; returns what it said before. */
  public @Nullable Borrower borrowAs(@Nullable Borrower current) {
    Borrower before = borrower.get();
    borrower.set(current);
    return before;
  }

  @Override
  public Layers layers() {
    return layers;
  }

  public Conf conf() {
    return conf;
  }

  public Host.Fit fit() {
    return fit;
  }

  @Override
  public ConfStatus confStatus() {
    return status;
  }

  @Override
  public List<Gauge> gauges() {
    return fit.gauges();
  }

  @Override
  public SortedMap<String, QueueStatistics> queues() {
    return parts.queues.statistics();
  }

  public DurableQueue queue(String name) {
    return parts.queues.get(name);
  }

  /** Whether the applications have started and are not draining, for {@code /ready}. */
  public void setReady(boolean ready) {
    this.ready = ready;
  }

  @Override
  public boolean isReady() {
    return ready;
  }

  /** Governs a pool that an application brings after the start, and returns what it should use. */
  public synchronized Pool govern(String name, HikariDataSource pool) {
    provided.put(name, pool);
    try {
      apply(read(conf.whole()));
    } catch (RuntimeException e) {
      provided.remove(name);
      throw e;
    }
    return Objects.requireNonNull(layers.pools().get(name));
  }

  @Override
  public void close() {
    ready = false;
    reloader.close();
    synchronized (this) {
      Optional.ofNullable(admin).ifPresent(AdminServer::close);
      monitor.close();
      parts.close();
    }
  }

  private synchronized void openAdminPort(AdminSettings settings) {
    if (admin == null && settings.isOpen()) {
      admin = AdminServer.open(settings, monitor);
    }
  }

  private synchronized void reloadIfSaved() {
    if (!watcher.poll(reloader.nanos())) {
      return;
    }
    var sources = new Sources(source.file());
    try {
      Conf edited = readEdit(sources);
      if (watcher.follow(sources)) {
        apply(edited);
        reportApplied(edited);
      }
    } catch (ConfException e) {
      if (watcher.follow(sources)) {
        LOG.error("The edit was not applied, and nothing has changed. {}", e.getMessage());
        status =
            new ConfStatus(
                status.file(),
                status.version(),
                status.appliedAt(),
                e.getMessage(),
                status.needRestart());
      }
    }
  }

  private Conf readEdit(Sources sources) {
    Setting whole = source.reader().apply(sources);
    if (whole.flattened().isEmpty() && !conf.whole().flattened().isEmpty()) {
      throw whole.mistake("the conf is empty; to lift every limit, write mode = dry-run");
    }
    return read(whole);
  }

  private Conf read(Setting whole) {
    var sizes = new LinkedHashMap<String, Integer>();
    provided.forEach((name, pool) -> sizes.put(name, pool.getMaximumPoolSize()));
    return Conf.read(whole, sizes, dryRun);
  }

  private void apply(Conf next) {
    Host.Fit nextFit = host.fit(next);
    layers = parts.adopt(next, nextFit, provided);
    fit = nextFit;
    conf = next;
  }

  private void reportApplied(Conf edited) {
    List<String> needRestart =
        atStart.keysChangedIn(edited).stream()
            .filter(key -> READ_AT_START.matcher(key).matches() || host.needsRestartFor(key))
            .toList();
    status = new ConfStatus(status.file(), status.version() + 1, Instant.now(), null, needRestart);
    LOG.info("Applied {} (version {})", status.file(), status.version());
    if (!needRestart.isEmpty()) {
      LOG.warn("These keys need a restart to take effect: {}", String.join(", ", needRestart));
    }
  }
}
