package io.governor.core.pool;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.util.DriverDataSource;
import io.governor.core.conf.Failures;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Connects as HikariCP would, but takes the URL's secrets out of a failure before the pool, the
 * application or a log gets to see it.
 */
final class RedactedDriver extends BasicDataSource {
  private final String url;
  private final DataSource driver;

  RedactedDriver(HikariConfig config) {
    url = config.getJdbcUrl();
    driver =
        new DriverDataSource(
            url,
            config.getDriverClassName(),
            config.getDataSourceProperties(),
            config.getUsername(),
            config.getPassword());
  }

  @Override
  public Connection getConnection() throws SQLException {
    try {
      return driver.getConnection();
    } catch (SQLException e) {
      throw redacted(e);
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    try {
      return driver.getConnection(user, password);
    } catch (SQLException e) {
      throw redacted(e);
    }
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    driver.setLoginTimeout(seconds);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return driver.getLoginTimeout();
  }

  private SQLException redacted(SQLException failure) {
    boolean hasSecret =
        SqlFailures.chain(failure)
            .map(Throwable::toString)
            .anyMatch(text -> !text.equals(JdbcUrl.redact(text, url)));
    return hasSecret
        ? new SQLException(
            JdbcUrl.redact(Failures.rootMessage(failure), url),
            failure.getSQLState(),
            failure.getErrorCode())
        : failure;
  }
}
