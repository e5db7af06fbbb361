package io.governor.core.pool;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.governor.core.time.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Properties;
import javax.sql.DataSource;

/** A HikariCP pool: one that Governor makes from the conf, or the application's own. */
public final class HikariSource implements ConnectionSource {
  private final boolean owned;
  private volatile HikariDataSource hikari;

  private HikariSource(HikariDataSource hikari, boolean owned) {
    this.hikari = hikari;
    this.owned = owned;
  }

  /** Starts a pool, whether or not its database is up. */
  public static HikariSource open(DatabaseRule rule) {
    DatabaseRule.Connection to = requireNonNull(rule.connection());
    var properties = new Properties();
    properties.setProperty("poolName", "governor-" + rule.name());
    properties.setProperty("initializationFailTimeout", "-1");
    properties.setProperty("maximumPoolSize", Integer.toString(rule.size()));
    properties.putAll(to.properties());
    var config = new HikariConfig(properties);
    if (config.getDataSourceClassName() == null) {
      config.setDataSource(new RedactedDriver(config));
    }
    if (config.getThreadFactory() == null) {
      // HikariCP starts threads from a borrower's, and they would pin that application's loader.
      config.setThreadFactory(Threads.named("pool-" + rule.name()));
    }
    EmbeddedFile.makeFolder(to.url());
    return new HikariSource(new HikariDataSource(config), true);
  }

  /** Wraps the application's pool, which the application starts and closes. */
  public static HikariSource of(HikariDataSource applications) {
    return new HikariSource(applications, false);
  }

  @Override
  public DataSource dataSource() {
    return hikari;
  }

  @Override
  public int size() {
    return hikari.getMaximumPoolSize();
  }

  @Override
  public Connection borrow(long timeoutMillis) throws SQLException {
    HikariDataSource current = hikari;
    try {
      return current.getHikariPoolMXBean() instanceof HikariPool started && !current.isClosed()
          ? started.getConnection(timeoutMillis)
          : current.getConnection();
    } catch (SQLTransientConnectionException e) {
      throw current.isRunning() ? new StillTrying(e) : e;
    }
  }

  @Override
  public boolean isFilling() {
    HikariDataSource current = hikari;
    return current.getHikariPoolMXBean() instanceof HikariPool pool
        && pool.getTotalConnections() < current.getMinimumIdle();
  }

  @Override
  public void probe() throws SQLException {
    ping();
  }

  /**
   * Pings over a new connection outside the pool, or through the pool if it has not started yet.
   */
  @Override
  public void ping() throws SQLException {
    try (Connection connection =
        hikari.getHikariPoolMXBean() instanceof HikariPool pool
            ? connectBeside(pool)
            : hikari.getConnection()) {
      connection.isValid(0);
    }
  }

  /**
   * HikariCP pauses for up to five seconds between attempts to connect, so a fresh pool is quicker
   * than the old one. Closing a pool aborts its connections, so the old pool is kept if it still
   * has any.
   */
  @Override
  public void recover() {
    HikariDataSource old = hikari;
    if (owned
        && old.getHikariPoolMXBean() instanceof HikariPool pool
        && pool.getTotalConnections() == 0) {
      var config = new HikariConfig();
      old.copyStateTo(config);
      config.setDataSource(pool.getUnwrappedDataSource()); // This thread may not see the driver.
      hikari = new HikariDataSource(config);
      // Closing blocks until the old pool's pause is over, so it runs on another thread.
      Threads.named("retire-pool").newThread(old::close).start();
    }
  }

  /**
   * HikariCP knows only some drivers' ways to say that a connection is lost, and under load it
   * never validates one.
   */
  @Override
  public void discard(Connection lost) {
    hikari.evictConnection(lost);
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

  /** A data source that HikariCP was given may lack the credentials. */
  private Connection connectBeside(HikariPool pool) throws SQLException {
    DataSource driver = pool.getUnwrappedDataSource();
    return hikari.getUsername() == null
        ? driver.getConnection()
        : driver.getConnection(hikari.getUsername(), hikari.getPassword());
  }
}
