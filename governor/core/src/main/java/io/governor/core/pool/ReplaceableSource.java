package io.governor.core.pool;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** An application's pool, which is made anew each time that the application starts. */
public final class ReplaceableSource implements ConnectionSource {
  private volatile ConnectionSource current;

  public ReplaceableSource(ConnectionSource first) {
    current = first;
  }

  public void replaceBy(ConnectionSource next) {
    current = next;
  }

  @Override
  public DataSource dataSource() {
    return current.dataSource();
  }

  @Override
  public int size() {
    return current.size();
  }

  @Override
  public Connection borrow(long timeoutMillis) throws SQLException {
    return current.borrow(timeoutMillis);
  }

  @Override
  public void probe() throws SQLException {
    current.probe();
  }

  @Override
  public void ping() throws SQLException {
    current.ping();
  }

  @Override
  public void discard(Connection lost) {
    current.discard(lost);
  }
}
