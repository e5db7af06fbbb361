package io.governor.queue.table;

import io.governor.queue.QueueException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs one queue's transactions, one at a time, so a queue never holds more than one connection of
 * the pool. Sets the tables up on first use, which lets a node start while its database is down.
 */
final class Transactions {
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  @FunctionalInterface
  interface Work<T> {
    T run(Transaction transaction) throws SQLException;
  }

  @FunctionalInterface
  private interface Step {
    void run() throws SQLException;
  }

  private final String queue;
  private final Supplier<DataSource> database;
  // Fair, so that a flood of puts keeps neither delivery nor the renewal of leases waiting.
  private final ReentrantLock turn = new ReentrantLock(true);
  private @Nullable DataSource prepared;

  Transactions(String queue, Supplier<DataSource> database) {
    this.queue = queue;
    this.database = database;
  }

  /** Runs work whose loss in a crash leads to no more than a repeated delivery. */
  <T> T run(Work<T> work) {
    return inTurn(false, work);
  }

  /** Runs work that is on disk by the time this returns. */
  <T> T runDurably(Work<T> work) {
    return inTurn(true, work);
  }

  private <T> T inTurn(boolean durable, Work<T> work) {
    try {
      if (!turn.tryLock(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new QueueException(queue, "its database does not answer", null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QueueException(queue, "interrupted while waiting for its database", e);
    }
    try {
      return connected(database.get(), durable, work);
    } catch (SQLException e) {
      throw new QueueException(queue, String.valueOf(e.getMessage()), e);
    } finally {
      turn.unlock();
    }
  }

  private <T> T connected(DataSource source, boolean durable, Work<T> work) throws SQLException {
    try (Connection connection = source.getConnection();
        Ending unused = limitNetworkTimeout(connection)) {
      var transaction = new Transaction(queue, connection);
      boolean ready = source.equals(prepared);
      // A failure may mean that the database is a new and empty one, so it is prepared again.
      prepared = null;
      if (!ready) {
        prepare(transaction);
      }
      T result = commit(transaction, durable, work);
      prepared = source;
      return result;
    }
  }

  /** Not every pool restores the timeout before it lends the connection to the application. */
  private static Ending limitNetworkTimeout(Connection connection) throws SQLException {
    int before = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, (int) TIMEOUT.toMillis());
    return () -> connection.setNetworkTimeout(Runnable::run, before);
  }

  private static <T> T commit(Transaction transaction, boolean durable, Work<T> work)
      throws SQLException {
    transaction.connection().setAutoCommit(false);
    transaction.execute(transaction.dialect().before(durable));
    try (Ending unused = () -> end(transaction, durable)) {
      T result = work.run(transaction);
      transaction.connection().commit();
      return result;
    }
  }

  /** A finally block whose own failure does not hide the one that led to it. */
  private interface Ending extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  private static void end(Transaction transaction, boolean durable) throws SQLException {
    Connection connection = transaction.connection();
    connection.rollback();
    connection.setAutoCommit(true);
    transaction.execute(transaction.dialect().after(durable));
  }

  private static void prepare(Transaction transaction) throws SQLException {
    transaction.connection().setAutoCommit(true);
    try {
      // Asked first, so that an account that may not create tables can use existing ones.
      transaction.execute(List.of("SELECT name FROM governor_queues WHERE 1 = 0"));
    } catch (SQLException missing) {
      createTables(transaction);
    }
    despiteRace(transaction::register);
    commit(transaction, false, Transaction::recount);
  }

  private static void createTables(Transaction transaction) throws SQLException {
    List<String> schema = transaction.dialect().schema();
    try {
      for (String table : schema) {
        despiteRace(() -> transaction.execute(List.of(table)));
      }
    } catch (SQLException e) {
      throw new SQLException(
          "cannot use or make its tables (%s). If this account may not create tables, have these statements run, and grant it SELECT, INSERT, UPDATE and DELETE on both: %s;"
              .formatted(e.getMessage(), String.join("; ", schema).replaceAll("\\s+", " ")),
          e);
    }
  }

  /**
   * Nodes that start together may both try to create the same thing. The one that fails finds it on
   * its second try.
   */
  private static void despiteRace(Step createIfMissing) throws SQLException {
    try {
      createIfMissing.run();
    } catch (SQLException lost) {
      createIfMissing.run();
    }
  }
}
