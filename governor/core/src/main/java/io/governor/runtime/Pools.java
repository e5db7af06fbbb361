package io.governor.runtime;

import static java.util.Objects.requireNonNullElseGet;

import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.Failures;
import io.governor.core.pool.Borrower;
import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.pool.Drivers;
import io.governor.core.pool.HikariSource;
import io.governor.core.pool.Pool;
import io.governor.core.time.Ticker;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a conf's pools. */
final class Pools {
  private Pools() {}

  /** Opens them all, or none. A missing driver is an error, but a database that is down is not. */
  static Map<String, Pool> open(
      Collection<DatabaseRule> rules,
      Map<String, ConnectionSource> provided,
      Bulkheads bulkheads,
      Supplier<@Nullable Borrower> currentBorrower,
      Ticker clock) {
    var pools = new LinkedHashMap<String, Pool>();
    try {
      for (DatabaseRule rule : rules) {
        ConnectionSource source =
            requireNonNullElseGet(provided.get(rule.name()), () -> source(rule));
        pools.put(
            rule.name(),
            new Pool(rule, source, bulkheads.turnsAt(rule.bulkhead()), currentBorrower, clock));
      }
      return pools;
    } catch (RuntimeException e) {
      pools.values().forEach(Pool::close);
      throw e;
    }
  }

  private static HikariSource source(DatabaseRule rule) {
    try {
      return HikariSource.open(rule);
    } catch (RuntimeException e) {
      DatabaseRule.Connection to = Objects.requireNonNull(rule.connection());
      String cause = to.redact(Failures.rootMessage(e));
      String problem =
          cause.contains("No suitable driver")
              ? "no JDBC driver for %s; %s".formatted(to, Drivers.adviceOn(to.url()))
              : cause;
      throw new ConfException(
          rule.bulkhead().origin(), "databases." + rule.name() + ": " + problem);
    }
  }
}
