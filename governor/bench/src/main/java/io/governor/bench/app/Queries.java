package io.governor.bench.app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.atomic.LongAdder;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/**
 * The application's database work. All but {@link #run} need PostgreSQL's table of items.
 * Thread-safe.
 */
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
    execute(millis, sleepSql);
  }

  /** Sleeps as {@link #run} does, but has to wait while the table is locked. */
  void readSlowly(int millis) throws SQLException {
    execute(millis, "select pg_sleep(? / 1000.0) from items where id = 1");
  }

  /** Holds the lock on one item's row. */
  void lock(int item, int millis) throws SQLException {
    execute(
        item,
        "select pg_sleep("
            + millis
            + " / 1000.0) from (select from items where id = ? for update) i");
  }

  /** The three quick queries of a product's page. */
  void browse(int item) throws SQLException {
    execute(
        item,
        "select * from items where id = ?",
        "select * from items where shelf = ? / 20 limit 5",
        "select count(*) from items where shelf = ? / 20");
  }

  /** Keeps one of the database's processors busy. */
  void count(int rows) throws SQLException {
    execute(rows, "select count(*) from items where id + 0 <= ?");
  }

  Usage usage(int running) {
    return new Usage(count.sum(), heldNanos.sum(), running);
  }

  /** Runs statements that each take the one parameter, on one borrowed connection. */
  private void execute(int parameter, String... statements) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      long borrowedNanos = System.nanoTime();
      for (String sql : statements) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
          statement.setLong(1, parameter);
          statement.execute();
        }
      }
      count.increment();
      heldNanos.add(System.nanoTime() - borrowedNanos);
    }
  }
}
