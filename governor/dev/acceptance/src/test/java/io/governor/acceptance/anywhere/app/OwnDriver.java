package io.governor.acceptance.anywhere.app;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** A JDBC driver that only the application has: H2, under URLs that start with {@code jdbc:own}. */
public final class OwnDriver extends org.h2.Driver {
  static {
    try {
      DriverManager.registerDriver(new OwnDriver());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith("jdbc:own:");
  }

  @Override
  public Connection connect(String url, Properties settings) throws SQLException {
    return acceptsURL(url) ? super.connect(url.replace(":own:", ":h2:"), settings) : null;
  }
}
