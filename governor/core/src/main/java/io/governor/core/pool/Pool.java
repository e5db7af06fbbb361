package io.governor.core.pool;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.bulkhead.PoolTurns;
import io.governor.core.conf.Units;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.time.Ticker;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A database's pool as the application sees it: a plain data source that waits in turn, up to
 * {@code borrow-timeout}. Thread-safe. It outlives reloads, and its maker closes it.
 */
public final class Pool extends BasicDataSource implements AutoCloseable {
  /** How often a thread that waits for a login looks whether an outage has begun. */
  private static final long ATTEMPT_MILLIS = 500;

  private final ConnectionSource source;
  private final Supplier<@Nullable Borrower> currentBorrower;
  private final Ticker clock;
  private final BorrowQueue borrows;
  private final Outage outage;
  private final HangDetector watch;
  private final LongAdder failures = new LongAdder();
  private volatile DatabaseRule rule;

  /** The supplier tells which request, if any, the calling thread serves. */
  public Pool(
      DatabaseRule rule,
      ConnectionSource source,
      PoolTurns turns,
      Supplier<@Nullable Borrower> currentBorrower,
      Ticker clock) {
    this.rule = rule;
    this.source = source;
    this.currentBorrower = currentBorrower;
    this.clock = clock;
    borrows = new BorrowQueue(turns, clock);
    outage = new Outage(rule.name(), source);
    watch = new HangDetector(rule.name(), source, outage, clock);
    watch.configure(rule.hangTimeout());
  }

  public DatabaseRule rule() {
    return rule;
  }

  /** Applies a new size and timeout. Connections in use are not taken away. */
  public void configure(DatabaseRule newRule) {
    rule = newRule;
    source.resize(newRule.size());
    borrows.resize(newRule.size());
    watch.configure(newRule.hangTimeout());
  }

  @Override
  public Connection getConnection() throws SQLException {
    Borrower borrower = currentBorrower.get();
    var lease = new Lease(this, borrower, clock.nanos());
    boolean lent = false;
    try {
      Connection connection = lend(lease);
      lent = true;
      return connection;
    } catch (SQLException e) {
      // Anything else, such as a missing driver, is the application's error to report.
      if (borrower != null
          && (e instanceof SQLTransientConnectionException || SqlFailures.isLostConnection(e))) {
        borrower.failed(unavailable());
      }
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("interrupted while waiting for pool " + rule.name(), e);
    } finally {
      if (!lent) {
        failures.increment();
        lease.end();
      }
    }
  }

  /** A connection for another user comes straight from the real pool, and is not governed. */
  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return source.dataSource().getConnection(user, password);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    DataSource real = source.dataSource();
    if (type.isInstance(this) || type.isInstance(real)) {
      return type.cast(type.isInstance(this) ? this : real);
    }
    return real.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    DataSource real = source.dataSource();
    return type.isInstance(this) || type.isInstance(real) || real.isWrapperFor(type);
  }

  /** Why the database is taken to be out of reach, or null if it is not. */
  public @Nullable String outage() {
    return outage.cause();
  }

  /** Whether some of the connections that it keeps ready have yet to be opened. */
  public boolean isFilling() {
    return source.isFilling();
  }

  public Refusal unavailable() {
    return new Refusal(Layer.POOL, rule.name(), Refusal.Reason.UNAVAILABLE, SECONDS.toNanos(1));
  }

  public int inUse() {
    return borrows.inUse();
  }

  /** The threads that wait for a connection. */
  public int waiting() {
    return borrows.waiting();
  }

  /** The borrows that have failed so far. */
  public long failures() {
    return failures.sum();
  }

  @Override
  public void close() {
    watch.close();
    outage.close();
    source.close();
  }

  void discard(Connection real) {
    source.discard(real);
  }

  /** Finds out, in the background, whether the database can be reached. */
  public void suspectOutage() {
    outage.suspect();
  }

  void returned(Lease lease) {
    borrows.giveBack(lease);
    watch.remove(lease);
  }

  private Connection lend(Lease lease) throws SQLException, InterruptedException {
    long timeoutNanos = rule.borrowTimeout().toNanos();
    failRequestInOutage(lease);
    switch (borrows.take(lease, timeoutNanos)) {
      case TAKEN -> {}
      case TIMED_OUT -> throw failure("no connection within " + Units.show(rule.borrowTimeout()));
      case REFUSED ->
          throw failure("overloaded, and requests like this one are over their fair share");
      case DEADLOCK -> throw failure("every connection is held by a thread that waits for another");
    }
    watch.add(lease);
    while (true) {
      failRequestInOutage(lease);
      try {
        return lease.lend(source.borrow(ATTEMPT_MILLIS), clock.nanos());
      } catch (SQLException e) {
        boolean stillTrying = e instanceof ConnectionSource.StillTrying;
        if (stillTrying ? e.getCause() != null : SqlFailures.isLostConnection(e)) {
          outage.suspect();
        }
        if (!stillTrying || clock.nanos() - lease.askedAt >= timeoutNanos) {
          throw e;
        }
      }
    }
  }

  /**
   * In an outage, a request fails at once so that its client gets an answer. A background thread
   * waits.
   */
  private void failRequestInOutage(Lease lease) throws SQLException {
    String cause = outage.cause();
    if (cause != null && lease.borrower != null) {
      throw failure("the database is out of reach: " + cause);
    }
  }

  private SQLException failure(String what) {
    return new SQLTransientConnectionException(
        "pool %s: %s (%d of %d in use, %d waiting)"
            .formatted(rule.name(), what, inUse(), rule.size(), waiting()),
        "08001");
  }
}
