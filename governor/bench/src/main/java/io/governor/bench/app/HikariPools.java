package io.governor.bench.app;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.util.Properties;
import javax.sql.DataSource;

/** A plain HikariCP pool, set up by the system properties {@code shop.hikari.*}. */
public final class HikariPools {
  public static final String PREFIX = "shop.hikari.";

  private HikariPools() {}

  public static DataSource fromSystemProperties() {
    return new HikariDataSource(new HikariConfig(settings()));
  }

  public static Properties settings() {
    var settings = new Properties();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith(PREFIX)) {
        settings.setProperty(name.substring(PREFIX.length()), System.getProperty(name));
      }
    }
    return settings;
  }
}
