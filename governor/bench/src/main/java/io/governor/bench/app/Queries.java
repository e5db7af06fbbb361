package io.governor.bench.app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.atomic.LongAdder;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** The application's database work: a query that sleeps. Thread-safe. */
public final class Queries {
  /** The system property with the SQL that sleeps for {@code ?} milliseconds. */
  public static final String SLEEP_SQL = "shop.sleep-sql";

  /** The system property that, when true, gives the application a pool that no server sees. */
  public static final String OWN_POOL = "shop.own-pool";

  private final DataSource pool;
  private final String sleepSql = System.getProperty(SLEEP_SQL);
  private final LongAdder count = new LongAdder();
  private final LongAdder heldNanos = new LongAdder();

  public Queries(DataSource pool) {
    this.pool = pool;
  }

  @SuppressWarnings("BanJNDI") // The name is fixed, and is resolved inside the server.
  static Queries fromEnvironment() throws NamingException {
    return new Queries(
        Boolean.getBoolean(OWN_POOL)
            ? HikariPools.fromSystemProperties()
            : InitialContext.<DataSource>doLookup("java:comp/env/jdbc/main"));
  }

  void run(int millis) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      long borrowedNanos = System.nanoTime();
      try (PreparedStatement sleep = connection.prepareStatement(sleepSql)) {
        sleep.setLong(1, millis);
        sleep.execute();
      }
      count.increment();
      heldNanos.add(System.nanoTime() - borrowedNanos);
    }
  }

  Usage usage() {
    return new Usage(count.sum(), heldNanos.sum());
  }
}
