package io.governor.bench.queues;

import io.governor.testing.Postgres;
import io.governor.testing.shop.Books;
import java.sql.SQLException;
import java.time.Duration;

/** The wait for the shop's queues to empty. */
final class Backlog {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private Backlog() {}

  static Books awaitEmpty(Postgres database) throws SQLException, InterruptedException {
    long start = System.nanoTime();
    Books books = Books.of(database);
    while (books.queued() > 0) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("the queues did not empty: " + books);
      }
      Thread.sleep(1_000);
      books = Books.of(database);
    }
    return books;
  }
}
