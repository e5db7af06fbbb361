package io.governor.server;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import io.governor.core.conf.Failures;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.pool.HikariSource;
import io.governor.core.time.Threads;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.tomcat.util.descriptor.web.ContextResource;

/** A {@code DataSource} resource of a {@code context.xml}, in HikariCP's terms. */
final class DeclaredPool {
  /** DBCP's, which stock Tomcat uses. */
  private static final int DEFAULT_SIZE = 8;

  /** In place of DBCP's "no limit". */
  private static final int LARGE_SIZE = 100;

  /** Any other factory may do more than pool, such as decrypt a password, and is left to do it. */
  private static final Pattern PLAIN_FACTORY =
      Pattern.compile(
          "org\\.apache\\.(tomcat|commons)\\.(dbcp|jdbc).*DataSourceFactory|.*\\.HikariJNDIFactory");

  /** The attributes of DBCP and of Tomcat's JDBC pool that HikariCP has under another name. */
  private static final Map<String, String> RENAMED =
      Map.ofEntries(
          Map.entry("url", "jdbcUrl"),
          Map.entry("user", "username"),
          Map.entry("maxTotal", "maximumPoolSize"),
          Map.entry("maxActive", "maximumPoolSize"),
          Map.entry("minIdle", "minimumIdle"),
          Map.entry("validationQuery", "connectionTestQuery"),
          Map.entry("defaultAutoCommit", "autoCommit"),
          Map.entry("defaultReadOnly", "readOnly"),
          Map.entry("defaultCatalog", "catalog"),
          Map.entry("defaultSchema", "schema"),
          Map.entry("defaultTransactionIsolation", "transactionIsolation"),
          Map.entry("connectionInitSqls", "connectionInitSql"),
          Map.entry("initSQL", "connectionInitSql"));

  private DeclaredPool() {}

  static boolean isOne(ContextResource resource) {
    Object factory = resource.getProperty("factory");
    return DataSource.class.getName().equals(resource.getType())
        && resource.listProperties().hasNext() // A resource-ref of web.xml has none.
        && (factory == null || PLAIN_FACTORY.matcher(factory.toString()).matches());
  }

  /** Opens the pool with the driver that the application's loader finds, or else the launcher's. */
  static HikariDataSource open(ContextResource resource, String name, ClassLoader application) {
    Map<String, String> properties = translate(resource);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(application);
    try {
      Properties all = HikariSource.defaults(name, DEFAULT_SIZE);
      all.putAll(properties);
      var config = new HikariConfig(all);
      config.setThreadFactory(Threads.named("pool-" + name));
      return new HikariDataSource(config);
    } catch (RuntimeException e) {
      String cause = Failures.rootMessage(e);
      // No cause is attached: Tomcat logs it, and a driver's message may quote the password.
      throw new StartFailure(
          "the Resource %s in context.xml: %s"
              .formatted(
                  resource.getName(),
                  properties.containsKey("jdbcUrl")
                      ? new DatabaseRule.Connection(properties).redact(cause)
                      : cause),
          null);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** What is left out is about eviction and waiting, which HikariCP and Governor do their way. */
  static Map<String, String> translate(ContextResource resource) {
    Set<String> known = PropertyElf.getPropertyNames(HikariConfig.class);
    var properties = new HashMap<String, String>();
    resource
        .listProperties()
        .forEachRemaining(
            attribute -> {
              String key = RENAMED.getOrDefault(attribute, attribute);
              String value = resource.getProperty(attribute).toString();
              if (key.equals("connectionProperties")) {
                addDriverProperties(value, properties);
              } else if (known.contains(key) || key.startsWith("dataSource.")) {
                properties.put(key, value);
              }
            });
    properties.computeIfPresent(
        "maximumPoolSize", (key, size) -> size.strip().matches("0|-\\d+") ? "" + LARGE_SIZE : size);
    properties.computeIfPresent(
        "transactionIsolation",
        (key, level) ->
            level.toUpperCase(Locale.ROOT).replaceFirst("^(?=READ|REP|SER|NONE)", "TRANSACTION_"));
    return properties;
  }

  private static void addDriverProperties(String pairs, Map<String, String> properties) {
    for (String pair : pairs.split(";", -1)) {
      String[] parts = pair.strip().split("=", 2);
      if (!parts[0].isEmpty()) {
        properties.put("dataSource." + parts[0], parts.length == 2 ? parts[1] : "");
      }
    }
  }
}
