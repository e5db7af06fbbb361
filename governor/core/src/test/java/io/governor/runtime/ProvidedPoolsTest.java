package io.governor.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.Pool;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class ProvidedPoolsTest {
  private static final String URL = "jdbc:h2:mem:provided";

  @Test
  void poolThatIsResizedThroughItsMxBeanIsFollowed() throws Exception {
    try (var hikari = new HikariDataSource()) {
      hikari.setJdbcUrl(URL);
      hikari.setMaximumPoolSize(1);
      var conf = ConfSource.text("databases.main.borrow-timeout = 10s", Path.of("governor.conf"));
      try (var node = new Node(conf, Host.FOREIGN, Map.of("main", hikari), false)) {
        Pool pool = node.enforcement().pools().get("main");
        try (Connection first = pool.getConnection()) {
          hikari.getHikariConfigMXBean().setMaximumPoolSize(3);
          await().until(() -> node.enforcement().policy().bulkheads().get("main").size() == 3);

          try (Connection second = pool.getConnection()) {
            assertThat(second).isNotEqualTo(first);
          }
        }
      }
    }
  }

  @Test
  void anyDataSourceIsGovernedAtTheSizeThatItIsSaidToHave() throws Exception {
    var plain = new JdbcDataSource();
    plain.setURL(URL);
    var size = new AtomicInteger(4);
    assertThat(ConnectionSource.of(plain)).isEmpty();
    try (var site = new Site("")) {
      Pool pool = site.node.govern("own", ConnectionSource.of(plain, size::get));
      try (Connection connection = pool.getConnection()) {
        assertThat(connection.isValid(1)).isTrue();
        assertThat(pool.inUse()).isEqualTo(1);
      }
      assertThat(pool.unwrap(JdbcDataSource.class)).isSameAs(plain);
      assertThat(pool.rule().size()).isEqualTo(4);

      size.set(2);
      await().until(() -> pool.rule().size() == 2);

      var restarted = new JdbcDataSource();
      assertThat(site.node.govern("own", ConnectionSource.of(restarted, () -> 5))).isSameAs(pool);
      assertThat(pool.unwrap(JdbcDataSource.class)).isSameAs(restarted);
      assertThat(pool.rule().size()).isEqualTo(5);
    }
  }
}
