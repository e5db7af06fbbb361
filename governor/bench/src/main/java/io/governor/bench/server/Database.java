package io.governor.bench.server;

import io.governor.testing.Postgres;

/**
 * Where the application's queries go.
 *
 * @param sleepSql a statement that sleeps for {@code ?} milliseconds
 */
public record Database(String url, String user, String driver, String sleepSql) {
  /** Lives inside the server's own process, so it needs no installed program. */
  public static final Database H2 =
      new Database(
          "jdbc:h2:mem:shop;INIT=CREATE ALIAS IF NOT EXISTS SLEEP FOR 'java.lang.Thread.sleep(long)'",
          "sa",
          "org.h2.Driver",
          "call sleep(?)");

  public static Database of(Postgres server) {
    return new Database(
        server.url(), server.user(), "org.postgresql.Driver", "select pg_sleep(? / 1000.0)");
  }

  /** Starts a PostgreSQL that has room for this pool, and for the last server's while it closes. */
  public static Postgres postgresFor(int pool) {
    return Postgres.create("max_connections=" + (100 + 3 * pool));
  }
}
