package io.governor.core.pool;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Any pool that is not Governor's own. It validates, times out and reconnects as it is set to. */
final class ForeignSource implements ConnectionSource {
  /** Those of DBCP 2; Tomcat JDBC, DBCP 1 and Druid; HikariCP; and c3p0 and Oracle's UCP. */
  private static final List<String> SIZE_GETTERS =
      List.of("getMaxTotal", "getMaxActive", "getMaximumPoolSize", "getMaxPoolSize");

  private final DataSource pool;
  private final IntSupplier size;

  /**
   * A pool that has not connected yet loads its driver from the borrowing thread's class loader, so
   * the probe needs that loader too.
   */
  private volatile ClassLoader borrowersLoader = Thread.currentThread().getContextClassLoader();

  ForeignSource(DataSource pool, IntSupplier size) {
    this.pool = pool;
    this.size = size;
  }

  /**
   * Reads the size by reflection: JDBC has no method for it, and the pool's classes may be the
   * application's.
   */
  static Optional<IntSupplier> sizeOf(DataSource pool) {
    return Stream.of(pool.getClass().getMethods())
        .filter(method -> SIZE_GETTERS.contains(method.getName()))
        .filter(method -> method.getParameterCount() == 0 && method.getReturnType() == int.class)
        .filter(Method::trySetAccessible)
        .<IntSupplier>map(getter -> () -> call(getter, pool))
        .filter(size -> size.getAsInt() > 0 && size.getAsInt() <= DatabaseRule.LARGEST_POOL)
        .findFirst();
  }

  @Override
  public DataSource dataSource() {
    return pool;
  }

  /** To these pools, a size below one means no limit. */
  @Override
  public int size() {
    int now = size.getAsInt();
    return now > 0 ? Math.min(now, DatabaseRule.LARGEST_POOL) : DatabaseRule.LARGEST_POOL;
  }

  @Override
  public Connection borrow(long timeoutMillis) throws SQLException {
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      borrowersLoader = Thread.currentThread().getContextClassLoader();
      throw e;
    }
  }

  /** Runs on a thread of its own. Only a lost connection is an outage, and a full pool is not. */
  @Override
  public void probe() throws SQLException {
    Thread.currentThread().setContextClassLoader(borrowersLoader);
    try {
      pool.getConnection().close();
    } catch (SQLException e) {
      if (SqlFailures.isLostConnection(e)) {
        throw e;
      }
    }
  }

  private static int call(Method getter, DataSource pool) {
    try {
      return (int) getter.invoke(pool);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot read the size of " + pool.getClass().getName(), e);
    }
  }
}
