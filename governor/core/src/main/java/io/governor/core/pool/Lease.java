package io.governor.core.pool;

import io.governor.core.time.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One borrow from a pool, from the call of {@code getConnection} until the connection is closed.
 */
final class Lease {
  final Thread thread = Thread.currentThread();
  final @Nullable Borrower borrower;
  final long askedAt;
  volatile long gotAt;

  private final Pool pool;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable Connection connection;

  Lease(Pool pool, @Nullable Borrower borrower, long now) {
    this.pool = pool;
    this.borrower = borrower;
    askedAt = now;
    gotAt = now;
  }

  /** The connection for the borrower to use, whose closing ends this lease. */
  Connection lend(Connection real, long now) {
    gotAt = now;
    connection = real;
    return Connections.watch(real, this::noteFailure, this::end);
  }

  boolean isClosedUnderneath() {
    try {
      Connection real = connection;
      return real != null && real.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  /** Whether it had a connection, and the pool has not failed its request. */
  boolean wasAnswered() {
    return connection != null && (borrower == null || borrower.refusal() == null);
  }

  /** Fails the request's query from another thread. Some drivers block while they abort. */
  void abort() {
    Connection real = connection;
    if (real != null && borrower != null) {
      borrower.failed(pool.unavailable());
      Threads.named("abort").newThread(() -> abortQuietly(real)).start();
    }
  }

  private static void abortQuietly(Connection real) {
    try {
      real.abort(Runnable::run);
    } catch (SQLException closedAlready) {
      // Then its query has ended too.
    }
  }

  void end() {
    if (!ended.getAndSet(true)) {
      pool.returned(this);
    }
  }

  private void noteFailure(String method, SQLException failure) {
    Connection real = connection;
    if (real == null || ended.get()) {
      return;
    }
    if (SqlFailures.isLostConnection(failure)) {
      pool.discard(real);
      pool.suspectOutage();
      if (borrower != null) {
        borrower.failed(pool.unavailable());
      }
    } else if (method.equals("rollback") || method.equals("close")) {
      // Nobody knows whether it is in a transaction, and on SQLite the next one would not be
      // atomic.
      pool.discard(real);
    }
  }
}
