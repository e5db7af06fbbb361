package io.governor.tomcat.standalone;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.core.pool.BasicDataSource;
import io.governor.core.pool.ConnectionSource;
import io.governor.runtime.ConfSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Stands in for a declared pool whose application has not started yet, or has stopped. */
final class PlaceholderPool extends BasicDataSource implements ConnectionSource {
  /** Enough for whatever routes reserve, until the real size is known. */
  private static final int PRESUMED_SIZE = 100;

  private final String name;
  private final int size;

  PlaceholderPool(String name, int size) {
    this.name = name;
    this.size = size;
  }

  /** The pools that a conf names and does not make. It is read before any application is. */
  static Map<String, PlaceholderPool> namedIn(ConfSource source) {
    Map<String, Setting> top = source.reader().apply(new Sources(source.file())).named();
    Map<String, Setting> databases = blockOf("databases", top);
    Stream<String> used =
        Stream.concat(
                Stream.ofNullable(top.get("routes"))
                    .flatMap(routes -> routes.list().stream())
                    .map(route -> route.named().get("bulkhead")),
                blockOf("queues", top).values().stream()
                    .map(queue -> queue.named().get("database")))
            .filter(Objects::nonNull)
            .map(reference -> reference.text().strip());
    return Stream.concat(databases.keySet().stream(), used)
        .distinct()
        .filter(
            name ->
                !name.equals(BulkheadRule.WORKERS) && !blockOf("bulkheads", top).containsKey(name))
        .filter(name -> !blockOf(name, databases).containsKey("url"))
        .collect(toMap(identity(), name -> new PlaceholderPool(name, PRESUMED_SIZE)));
  }

  /** Governor reads a pool's size by reflection, from a getter of this name. */
  public int getMaxTotal() {
    return size;
  }

  @Override
  public Connection getConnection() throws SQLException {
    throw new SQLException("no running application declares the pool " + name);
  }

  @Override
  public DataSource dataSource() {
    return this;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Connection borrow(long timeoutMillis) throws SQLException {
    return getConnection();
  }

  @Override
  public void probe() {}

  private static Map<String, Setting> blockOf(String key, Map<String, Setting> within) {
    Setting block = within.get(key);
    return block == null ? Map.of() : block.named();
  }
}
