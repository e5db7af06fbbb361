package io.governor.queue;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * One transaction's view of a queue's row in {@code governor_queues}. Whoever changes a queue's
 * items locks that row first. That keeps its counts exact on any number of nodes, and rules out
 * deadlocks; since every change is a batch, the lock is taken seldom.
 */
final class Transaction extends Sql {
  static final int FORMAT = 1;

  /** Both times of an item that has been set aside. */
  static final long NEVER = Long.MAX_VALUE;

  /** What the holder of the lock knows. */
  record Head(long nowMillis, long items) {}

  /** What can be seen without the lock. */
  record Glance(QueueStatistics statistics, boolean anyDue) {}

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

  Head lock() throws SQLException {
    String select = "SELECT format, depth + set_aside FROM governor_queues WHERE name = ?";
    long items =
        only(
            select + " FOR UPDATE",
            List.of(queue),
            row -> {
              if (row.getInt(1) != FORMAT) {
                throw new SQLException(
                    "its table has format %d, and this version reads format %d"
                        .formatted(row.getInt(1), FORMAT));
              }
              return row.getLong(2);
            });
    // Read apart, because a database may fix a statement's time before it waits for the lock.
    return new Head(only("SELECT " + dialect.nowMillis(), List.of(), row -> row.getLong(1)), items);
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

  Glance glance() throws SQLException {
    return only(
        "SELECT depth, set_aside, %s, %s, %s FROM governor_queues WHERE name = ?"
            .formatted(dialect.nowMillis(), earliest("ready_millis"), earliest("due_millis")),
        List.of(queue, queue, queue),
        row -> {
          long now = row.getLong(3);
          Duration age = Duration.ofMillis(Math.max(0, now - row.getLong(4)));
          var statistics = new QueueStatistics(row.getLong(1), age, row.getLong(2));
          return new Glance(statistics, row.getLong(5) <= now);
        });
  }

  void register() throws SQLException {
    if (query("SELECT 1 FROM governor_queues WHERE name = ?", List.of(queue), row -> true)
        .isEmpty()) {
      update("INSERT INTO governor_queues VALUES (?, ?, 0, 0)", queue, FORMAT);
    }
  }

  /** Sets the counts from the items themselves, in case someone has deleted rows by hand. */
  Head recount() throws SQLException {
    Head head = lock();
    update(
        "UPDATE governor_queues SET depth = ?, set_aside = ? WHERE name = ?",
        itemsDue("<"),
        itemsDue("="),
        queue);
    return head;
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
    return "COALESCE((SELECT %1$s FROM governor_items WHERE queue = ? ORDER BY queue, %1$s LIMIT 1), %2$d)"
        .formatted(column, NEVER);
  }

  private <T> T only(String text, List<?> arguments, Row<T> row) throws SQLException {
    return query(text, arguments, row).stream()
        .findFirst()
        .orElseThrow(() -> new SQLException("its row in governor_queues is gone"));
  }
}
