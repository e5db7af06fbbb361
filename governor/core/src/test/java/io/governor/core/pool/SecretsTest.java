package io.governor.core.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.governor.core.policy.Policies;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://shop:SECRET@host/db",
        "jdbc:postgresql://shop:a@b/c?SECRET@host/db",
        "jdbc:postgresql://host/db?user=a@b&password=SECRET",
        "jdbc:mysql://ana:SECRET@one,bo:SECRET@two/db",
        "jdbc:mysql://(host=one,user=shop,password=SECRET)/db",
        "jdbc:mysql://address=(host=one)(password=SECRET)/db",
        "jdbc:oracle:thin:shop/SECRET@host:1521:db",
        "jdbc:oracle:thin:shop/\"a@SECRET\"@//host/db",
        "jdbc:sqlserver://host;password={a;SECRET};encrypt=true",
        "jdbc:db2://host:50000/db:user=shop;password=SECRET;",
        "jdbc:teradata://host/USER=shop,PASSWORD=SECRET",
        "jdbc:snowflake://host/?private_key_pwd=SECRET",
        "jdbc:h2:tcp://host/db;PASSWORD=a SECRET",
        "jdbc:derby:db;bootPassword=SECRET"
      })
  void noFormOfUrlIsShownOrQuotedWithItsSecret(String url) {
    var connection = new DatabaseRule.Connection(Map.of("jdbcUrl", url));

    assertThat(connection.toString()).startsWith(url.split("(?<!jdbc):", 2)[0]);
    assertThat(connection + connection.redact("cannot parse " + url + " near " + url.substring(9)))
        .doesNotContain("SECRET");
  }

  /** The real drivers quote the URLs that they cannot use, in exceptions and in their own logs. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://shop:SECRET@127.0.0.1:port/db",
        "jdbc:postgresql://127.0.0.1?password=SECRET",
        "jdbc:postgresql://127.0.0.1/a/b?sslpassword=SECRET&ssl=true",
        "jdbc:mariadb://shop:SECRET@127.0.0.1:port/db",
        "jdbc:mariadb:/127.0.0.1/db?password=SECRET",
        "jdbc:h2:relative;PASSWORD=SECRET",
        "jdbc:nosuch://shop:SECRET@127.0.0.1/db?token=SECRET"
      })
  void driverThatRejectsAUrlPrintsNoSecret(String url) {
    var log = new ByteArrayOutputStream();
    var handler = new StreamHandler(log, new SimpleFormatter());
    DatabaseRule rule = rule(url);
    Logger.getLogger("").addHandler(handler);
    try {
      Throwable failure =
          catchThrowable(
              () -> {
                try (HikariSource source = HikariSource.open(rule)) {
                  source.probe();
                }
              });
      handler.flush();

      assertThat(failure).isNotNull();
      String told =
          failure instanceof RuntimeException
              ? rule.connection().redact(failure.toString())
              : SqlFailures.chain(failure).toList().toString();
      assertThat(told + log.toString(UTF_8)).doesNotContain("SECRET");
    } finally {
      Logger.getLogger("").removeHandler(handler);
    }
  }

  @Test
  void loginInAUrlIsUsedAndTheRestOfItKept() {
    assertThat(rule("jdbc:postgresql://shop:a%40+b@db:5432/x?user=c@d").connection().properties())
        .isEqualTo(
            Map.of(
                "username", "shop",
                "password", "a@+b",
                "jdbcUrl", "jdbc:postgresql://db:5432/x?user=c@d"));
    assertThat(rule("jdbc:postgresql://db:5432/x?password=a@b&ssl=true").connection().properties())
        .isEqualTo(Map.of("password", "a@b", "jdbcUrl", "jdbc:postgresql://db:5432/x?ssl=true"));
    assertThat(rule("jdbc:postgresql://db:5432/x?ssl=true").connection())
        .hasToString("jdbc:postgresql://db:5432/x");
  }

  private static DatabaseRule rule(String url) {
    return Policies.of("databases.main { url = \"%s\", pool = 1 }".formatted(url))
        .databases()
        .get("main");
  }
}
