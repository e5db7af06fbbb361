package io.governor.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.Failures;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.pool.Drivers;
import io.governor.core.time.Threads;
import io.governor.runtime.Conf;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Asks each database server whether it has room for the pools of all nodes. */
final class DatabaseCheck {
  private static final long PATIENCE_SECONDS = 3;
  private static final Map<String, String> QUERIES =
      Map.of(
          "postgresql", "SHOW max_connections",
          "mysql", "SELECT @@max_connections",
          "mariadb", "SELECT @@max_connections");

  private DatabaseCheck() {}

  /** A line for each database that can be asked. One that is down is a warning, not a failure. */
  static List<String> of(Conf conf) {
    return conf.policy().databases().values().stream()
        .flatMap(rule -> check(rule, conf.cluster().nodes()))
        .toList();
  }

  /** Fails as a start would if no driver takes a database's URL. */
  static void requireDrivers(Conf conf) {
    for (DatabaseRule rule : conf.policy().databases().values()) {
      DatabaseRule.Connection to = rule.connection();
      try {
        if (to != null && !to.properties().containsKey("driverClassName")) {
          DriverManager.getDriver(to.url());
        }
      } catch (SQLException e) {
        throw new ConfException(
            rule.bulkhead().origin(),
            "databases.%s: no driver takes %s; %s"
                .formatted(rule.name(), to, Drivers.adviceOn(requireNonNull(to).url())));
      }
    }
  }

  private static Stream<String> check(DatabaseRule rule, int nodes) {
    DatabaseRule.Connection to = rule.connection();
    String query = to == null ? null : QUERIES.get(to.url().split(":", 3)[1]);
    if (to == null || query == null) {
      return Stream.empty();
    }
    var asking = new FutureTask<>(() -> ask(to, query));
    Threads.named("check-" + rule.name()).newThread(asking).start();
    String warning = "Warning: %s: databases.%s: ".formatted(rule.bulkhead().origin(), rule.name());
    try {
      int most = asking.get(PATIENCE_SECONDS, SECONDS);
      long needed = (long) rule.size() * nodes;
      String sum =
          "pool %d x %d %s = %d"
              .formatted(rule.size(), nodes, nodes == 1 ? "node" : "nodes", needed);
      return Stream.of(
          needed > most
              ? warning + sum + " is above the database's max_connections of " + most
              : "  %-20s %6d  the database's max_connections; %s"
                  .formatted("database " + rule.name(), most, sum));
    } catch (ExecutionException e) {
      return Stream.of(
          warning
              + "cannot ask "
              + to
              + " for its max_connections: "
              + to.redact(Failures.rootMessage(e)));
    } catch (TimeoutException e) {
      return Stream.of(warning + to + " does not answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Stream.empty();
    }
  }

  private static int ask(DatabaseRule.Connection to, String query) throws SQLException {
    var login = new Properties();
    to.properties()
        .forEach(
            (key, value) -> {
              if (key.equals("username")
                  || key.equals("password")
                  || key.startsWith("dataSource.")) {
                login.setProperty(
                    key.replace("username", "user").replace("dataSource.", ""), value);
              }
            });
    try (Connection connection = DriverManager.getConnection(to.url(), login);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getInt(1);
    }
  }
}
