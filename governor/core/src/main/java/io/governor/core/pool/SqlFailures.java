package io.governor.core.pool;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Tells what a driver's exception says of its database, however a pool has wrapped it. */
public final class SqlFailures {
  private static final int DEEPEST_CAUSE = 32;

  /** In the class of connection exceptions, this one says that the caller had closed it. */
  private static final String USED_AFTER_CLOSE = "08003";

  /** PostgreSQL is shutting down, has crashed, or is starting. */
  private static final Set<String> SERVER_STOPPED = Set.of("57P01", "57P02", "57P03");

  private static final String POSTGRESQL_FULL = "53300";

  /** Too many connections to the server, for the user, and for the user's grant. */
  private static final Set<Integer> MYSQL_FULL = Set.of(1040, 1203, 1226);

  private SqlFailures() {}

  /** Whether JDBC had any part in the failure. */
  public static boolean isFromJdbc(Throwable failure) {
    return causes(failure).findAny().isPresent();
  }

  /** Whether a connection could not be made, or has been lost. */
  static boolean isLostConnection(Throwable failure) {
    return causes(failure).anyMatch(SqlFailures::saysLost);
  }

  /** Whether the database is up, and takes no more connections. */
  static boolean isFull(Throwable failure) {
    return causes(failure)
        .anyMatch(
            e -> POSTGRESQL_FULL.equals(e.getSQLState()) || MYSQL_FULL.contains(e.getErrorCode()));
  }

  private static boolean saysLost(SQLException e) {
    String state = Objects.requireNonNullElse(e.getSQLState(), "");
    return !state.equals(USED_AFTER_CLOSE)
        && (state.startsWith("08")
            || SERVER_STOPPED.contains(state)
            || e instanceof SQLNonTransientConnectionException
            || e instanceof SQLRecoverableException);
  }

  /** The failure and its causes, up to a fixed depth, since causes may form a cycle. */
  static Stream<Throwable> chain(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
  }

  private static Stream<SQLException> causes(Throwable failure) {
    return chain(failure).filter(SQLException.class::isInstance).map(SQLException.class::cast);
  }
}
