package io.governor.core.pool;

import java.sql.Connection;
import java.sql.SQLException;

/** The real pool behind a {@link Pool}. */
public interface ConnectionSource extends AutoCloseable {
  /** Borrows a connection, which closing returns. */
  Connection borrow(long timeoutMillis) throws SQLException;

  /** After a failure: throws unless the database answers again and borrowing will work. */
  void recover() throws SQLException;

  /** Returns or throws once the database has answered. A source that cannot hang does nothing. */
  default void ping() throws SQLException {}

  void resize(int connections);

  @Override
  void close();
}
