package io.governor.core.pool;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Optional;
import java.util.function.IntSupplier;
import javax.sql.DataSource;

/** The real pool behind a {@link Pool}. */
public interface ConnectionSource extends AutoCloseable {
  /** A borrow's time is up while the source is still trying, so it may be asked again. */
  final class StillTrying extends SQLTransientConnectionException {
    private static final long serialVersionUID = 1;

    /** The cause is the source's last failure to connect, if it has had one. */
    StillTrying(SQLTransientConnectionException timeout) {
      super(timeout.getMessage(), timeout.getSQLState(), timeout.getCause());
    }
  }

  /**
   * Wraps a pool that somebody else configures and closes.
   *
   * @return empty if it is no pool of a known kind, or has no largest size
   */
  static Optional<ConnectionSource> of(DataSource pool) {
    return pool instanceof HikariDataSource hikari
        ? Optional.of(HikariSource.of(hikari))
        : ForeignSource.sizeOf(pool).map(size -> of(pool, size));
  }

  /**
   * The same for any data source, given its largest size, which is read repeatedly so that changes
   * are followed.
   */
  static ConnectionSource of(DataSource pool, IntSupplier size) {
    return new ForeignSource(pool, size);
  }

  /** The pool itself, for {@code unwrap} and whatever else is not a plain borrow. */
  DataSource dataSource();

  /** How many connections it may lend at once, as it is configured now. */
  int size();

  /**
   * Borrows a connection, which closing returns. A source may keep to a timeout of its own.
   *
   * @throws StillTrying if the time is up
   */
  Connection borrow(long timeoutMillis) throws SQLException;

  /** Throws if the database cannot be reached. It takes as long as a login does. */
  void probe() throws SQLException;

  /**
   * Waits for an answer from the database, even if the pool is full. A source that cannot do that
   * returns at once.
   */
  default void ping() throws SQLException {}

  /** Whether it has yet to open some of the connections that it keeps ready. */
  default boolean isFilling() {
    return false;
  }

  /** The database is back after an outage. */
  default void recover() {}

  /** Keeps a connection that has lost its database from being lent again. */
  default void discard(Connection lost) {}

  /** Applies the conf's size to a pool that Governor has made. */
  default void resize(int connections) {}

  @Override
  default void close() {}
}
