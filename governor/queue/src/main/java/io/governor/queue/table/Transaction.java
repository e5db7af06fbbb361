package io.governor.queue.table;

import io.governor.queue.QueueStatistics;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One transaction's view of a queue's row in {@code governor_queues}. Whoever changes a queue's
 * items locks that row first. That keeps its counts exact on any number of nodes, and rules out
 * deadlocks; since every change is a batch, the lock is taken seldom.
 */
final class Transaction extends Sql {
  static final int FORMAT = 1;

  /**
   * The value of {@code ready_millis} and {@code due_millis} for an item that has been set aside.
   */
  static final long NEVER = Long.MAX_VALUE;

  /** What the holder of the lock knows. */
  record Locked(long nowMillis, long items) {}

  /**
   * What can be seen without the lock.
   *
   * @param scanFromMillis when the first item fell due, or now if none has
   */
  record Snapshot(QueueStatistics statistics, boolean anyDue, long scanFromMillis) {}

  private final String queue;
  private final Dialect dialect;

  Transaction(String queue, Connection connection) throws SQLException {
    super(connection);
    this.queue = queue;
    dialect = Dialect.of(connection);
  }

  String queue() {
    return queue;
  }

  Dialect dialect() {
    return dialect;
  }

  /** The time may be from before the wait for the lock, but is never from before the call. */
  Locked lock() throws SQLException {
    boolean locksRows = dialect != Dialect.SQLITE;
    if (!locksRows) {
      // Any write takes SQLite's one lock, and waits for it if it is the transaction's first step.
      update("UPDATE governor_queues SET format = format WHERE FALSE");
    }
    return only(
        "SELECT format, %s, depth + set_aside FROM governor_queues WHERE name = ?%s"
            .formatted(dialect.nowMillis(), locksRows ? " FOR UPDATE" : ""),
        List.of(queue),
        row -> {
          if (row.getInt(1) != FORMAT) {
            throw new SQLException(
                "its table has format %s, and this version reads format %s"
                    .formatted(row.getInt(1), FORMAT));
          }
          return new Locked(row.getLong(2), row.getLong(3));
        });
  }

  /** Reads the items with these ids, of whichever queue. */
  <T> List<T> queryItems(String columns, List<String> ids, Row<T> row) throws SQLException {
    String select = "SELECT " + columns + " FROM governor_items WHERE id ";
    if (ids.isEmpty()) {
      return List.of();
    }
    return dialect.hasArrays()
        ? query(select + "= ANY(?)", List.of(array(ids)), row)
        : query(select + "IN (" + "?, ".repeat(ids.size() - 1) + "?)", ids, row);
  }

  /**
   * Runs a statement, which lacks its WHERE, on the items with these ids. On MySQL it goes row by
   * row, since a statement for many may choose to scan, and would lock the rows of other queues.
   */
  void updateItems(String statement, List<String> ids, Object... arguments) throws SQLException {
    Function<Object, List<?>> endingWith =
        last -> Stream.concat(Stream.of(arguments), Stream.of(last)).toList();
    if (!dialect.hasArrays()) {
      updateEach(statement + " WHERE id = ?", ids, endingWith::apply);
    } else if (!ids.isEmpty()) {
      update(statement + " WHERE id = ANY(?)", endingWith.apply(array(ids)).toArray());
    }
  }

  void count(long depthChange, long setAsideChange) throws SQLException {
    if (depthChange != 0 || setAsideChange != 0) {
      update(
          "UPDATE governor_queues SET depth = depth + ?, set_aside = set_aside + ? WHERE name = ?",
          depthChange,
          setAsideChange,
          queue);
    }
  }

  Snapshot snapshot() throws SQLException {
    return only(
        "SELECT depth, set_aside, %s, %s, %s FROM governor_queues WHERE name = ?"
            .formatted(dialect.nowMillis(), earliest("ready_millis"), earliest("due_millis")),
        List.of(queue, queue, queue),
        row -> {
          long now = row.getLong(3);
          Duration age = Duration.ofMillis(Math.max(0, now - row.getLong(4)));
          var statistics = new QueueStatistics(row.getLong(1), age, row.getLong(2));
          long firstDue = row.getLong(5);
          return new Snapshot(statistics, firstDue <= now, Math.min(firstDue, now));
        });
  }

  void register() throws SQLException {
    if (query("SELECT 1 FROM governor_queues WHERE name = ?", List.of(queue), row -> true)
        .isEmpty()) {
      update("INSERT INTO governor_queues VALUES (?, ?, 0, 0)", queue, FORMAT);
    }
  }

  /** Sets the counts from the items themselves, in case someone has deleted rows by hand. */
  Locked recount() throws SQLException {
    Locked head = lock();
    update(
        "UPDATE governor_queues SET depth = ?, set_aside = ? WHERE name = ?",
        itemsDue("<"),
        itemsDue("="),
        queue);
    return head;
  }

  private Array array(List<String> ids) throws SQLException {
    return connection().createArrayOf("varchar", ids.toArray());
  }

  private long itemsDue(String comparedToNever) throws SQLException {
    return only(
        "SELECT COUNT(*) FROM governor_items WHERE queue = ? AND due_millis %s ?"
            .formatted(comparedToNever),
        List.of(queue, NEVER),
        row -> row.getLong(1));
  }

  /** H2 reads a minimum from an index only when it is asked for as that index's first row. */
  private static String earliest(String column) {
    return "COALESCE((SELECT %1$s FROM governor_items WHERE queue = ? ORDER BY queue, %1$s LIMIT 1), %2$s)"
        .formatted(column, NEVER);
  }

  private <T> T only(String text, List<?> arguments, Row<T> row) throws SQLException {
    return query(text, arguments, row).stream()
        .findFirst()
        .orElseThrow(() -> new SQLException("its row in governor_queues is gone"));
  }
}
