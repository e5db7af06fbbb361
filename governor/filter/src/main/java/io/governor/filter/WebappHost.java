package io.governor.filter;

import io.governor.core.policy.Policy;
import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import jakarta.servlet.ServletContext;
import java.sql.Driver;
import java.util.HashSet;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fits each conf to the one application that holds it, and then to its container. */
final class WebappHost implements Host {
  private static final Logger LOG = LoggerFactory.getLogger(WebappHost.class);

  private final Set<String> knownDatabases = new HashSet<>();
  private final Host container;
  private final boolean seesAccounts;

  WebappHost(ServletContext context, Host container) {
    this.container = container;
    seesAccounts = Filters.isIn(context, AccountFilter.class);
  }

  @Override
  public Fit fit(Conf conf) {
    Policy policy = conf.policy();
    if (!seesAccounts && !policy.limitsAfterLogin().isEmpty()) {
      throw conf.top()
          .section("limits")
          .mistake(
              "%s cannot learn the account: declare %s after the filter that logs users in"
                  .formatted(
                      new TreeSet<>(policy.limitsAfterLogin()), AccountFilter.class.getName()));
    }
    policy.databases().values().stream()
        .filter(database -> database.connection() != null && knownDatabases.add(database.name()))
        .forEach(database -> prepare(database.name()));
    return container.fit(conf);
  }

  private static void prepare(String database) {
    // DriverManager looks for drivers once in a JVM's life, which was before this application's.
    ServiceLoader.load(Driver.class, WebappHost.class.getClassLoader())
        .forEach(driver -> LOG.debug("Found the JDBC driver {}", driver.getClass().getName()));
    LOG.warn(
        "databases.{}: the filter adds no name to JNDI, so only queues and the Java API use"
            + " this one.",
        database);
  }
}
