package io.governor.core.pool;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.governor.core.time.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** A HikariCP pool: one that Governor makes from the conf, or the application's own. */
public final class HikariSource implements ConnectionSource {
  private static final long PROBE_MILLIS = 500;

  /** Longer than {@link HangWatch} waits, which would take giving up for an answer. */
  private static final long PING_MILLIS = 5000;

  /** A connection that a hung server holds is given up within this time. */
  private static final long VALIDATION_MILLIS = 1000;

  private final boolean owned;
  private volatile HikariDataSource hikari;

  private HikariSource(HikariDataSource hikari, boolean owned) {
    this.hikari = hikari;
    this.owned = owned;
  }

  /** Starts a pool, whether or not its database is up. */
  public static HikariSource open(DatabaseRule rule) {
    Properties properties = defaults(rule.name(), rule.size());
    properties.putAll(requireNonNull(rule.connection()).properties());
    return owning(new HikariDataSource(new HikariConfig(properties)));
  }

  /** Takes a pool over, which nobody else may use or close from now on. */
  public static HikariSource owning(HikariDataSource pool) {
    return new HikariSource(pool, true);
  }

  /** HikariCP's properties for a governed pool, ahead of the user's. */
  public static Properties defaults(String name, int size) {
    var properties = new Properties();
    properties.setProperty("poolName", "governor-" + name);
    properties.setProperty("initializationFailTimeout", "-1");
    properties.setProperty("validationTimeout", Long.toString(VALIDATION_MILLIS));
    // Also the limit on logging in. Borrowing has a timeout of its own for each call.
    properties.setProperty("connectionTimeout", "5000");
    properties.setProperty("maximumPoolSize", Integer.toString(size));
    return properties;
  }

  /** Stands in front of the application's pool, which the application starts and closes. */
  public static HikariSource of(HikariDataSource applications) {
    return new HikariSource(applications, false);
  }

  public int size() {
    return hikari.getMaximumPoolSize();
  }

  @Override
  public Connection borrow(long timeoutMillis) throws SQLException {
    HikariDataSource current = hikari;
    return current.getHikariPoolMXBean() instanceof HikariPool started && !current.isClosed()
        ? started.getConnection(timeoutMillis)
        : current.getConnection();
  }

  /**
   * HikariCP pauses for up to five seconds between attempts to connect. Once the database takes a
   * connection made by hand, a fresh pool is quicker than waiting for the old one to notice.
   */
  @Override
  public void recover() throws SQLException {
    try {
      borrow(PROBE_MILLIS).close();
    } catch (SQLException e) {
      HikariDataSource old = hikari;
      boolean backingOff = e.getCause() != null;
      if (!owned || !backingOff || !(old.getHikariPoolMXBean() instanceof HikariPool pool)) {
        throw e;
      }
      // Closing a pool aborts its connections, so one that still serves somebody is kept.
      if (pool.getActiveConnections() > 0) {
        throw e;
      }
      pool.getUnwrappedDataSource().getConnection().close();
      var config = new HikariConfig();
      old.copyStateTo(config);
      config.setDataSource(pool.getUnwrappedDataSource()); // This thread may not see the driver.
      hikari = new HikariDataSource(config);
      // Closing waits out the old pool's pause, which requests need not.
      Threads.named("retire-pool").newThread(old::close).start();
      borrow(PROBE_MILLIS).close();
    }
  }

  /** By an idle connection if there is one, or else by a new one beside the pool. */
  @Override
  public void ping() throws SQLException {
    if (hikari.getHikariPoolMXBean() instanceof HikariPool pool) {
      try (Connection connection =
          pool.getIdleConnections() > 0
              ? pool.getConnection(PING_MILLIS)
              : pool.getUnwrappedDataSource().getConnection()) {
        connection.isValid((int) (PING_MILLIS / 1000));
      }
    }
  }

  @Override
  public void resize(int connections) {
    int before = hikari.getMaximumPoolSize();
    if (!owned || connections == before) {
      return;
    }
    if (hikari.getMinimumIdle() >= Math.min(before, connections)) {
      hikari.setMinimumIdle(connections);
    }
    hikari.setMaximumPoolSize(connections);
    if (connections < before) {
      hikari.getHikariPoolMXBean().softEvictConnections(); // A lower size alone closes nothing.
    }
  }

  @Override
  public void close() {
    if (owned) {
      hikari.close();
    }
  }
}
