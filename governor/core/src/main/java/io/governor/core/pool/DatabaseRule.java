package io.governor.core.pool;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.util.PropertyElf;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.Waiting;
import io.governor.core.conf.Block;
import io.governor.core.conf.Failures;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Setting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code databases}: a pool, and the bulkhead in front of it.
 *
 * @param hangTimeout after how long a silent database is taken to hang; null for never
 * @param connection how to connect; null if the application brings the pool
 */
public record DatabaseRule(
    BulkheadRule bulkhead,
    Duration borrowTimeout,
    @Nullable Duration hangTimeout,
    String jndi,
    @Nullable Connection connection) {
  static final int LARGEST_POOL = 10_000;

  private static final int HIKARI_DEFAULT_SIZE = 10;
  private static final Duration DEFAULT_BORROW_TIMEOUT = Duration.ofSeconds(30);

  /** HikariCP's properties that Governor sets from a key of its own. */
  private static final Map<String, String> OWN_KEYS =
      Map.of(
          "jdbcUrl", "url",
          "username", "user",
          "password", "password",
          "maximumPoolSize", "pool",
          "connectionTimeout", "borrow-timeout");

  /** HikariCP's properties for a pool, URL and password among them. */
  public record Connection(Map<String, String> properties) {
    public String url() {
      return properties.getOrDefault("jdbcUrl", "");
    }

    /** A driver's message, fit to print: some quote the URL, password and all. */
    public String redact(String message) {
      return JdbcUrl.redact(message, url());
    }

    /** The URL without its parameters and credentials, which is safe to print. */
    @Override
    public String toString() {
      return JdbcUrl.shown(url());
    }
  }

  /**
   * Reads a database.
   *
   * @param providedSize the size of the application's own pool of this name, if it has one
   */
  public static DatabaseRule read(
      String name, Setting setting, Mode confMode, @Nullable Integer providedSize) {
    Block block =
        setting.block(
            "url",
            "user",
            "password",
            "jndi",
            "pool",
            "wait",
            "queue",
            "borrow-timeout",
            "hang-timeout",
            "mode",
            "hikari");
    Connection connection = null;
    if (providedSize == null) {
      connection = readConnection(block);
    } else {
      for (String key : List.of("url", "user", "password", "pool", "hikari")) {
        if (block.find(key).isPresent()) {
          throw block.require(key).mistake("the application makes this pool: set it there");
        }
      }
    }
    int size =
        block
            .find("pool")
            .map(s -> s.count(1, LARGEST_POOL))
            .orElse(providedSize == null ? HIKARI_DEFAULT_SIZE : providedSize);
    Mode mode = confMode.unlessSetIn(block);
    return new DatabaseRule(
        BulkheadRule.forPool(name, setting.origin(), size, Waiting.read(block), mode),
        block.find("borrow-timeout").map(Setting::duration).orElse(DEFAULT_BORROW_TIMEOUT),
        block.find("hang-timeout").map(DatabaseRule::hangTimeout).orElse(null),
        block
            .find("jndi")
            .map(s -> s.text().replaceFirst("^java:/?comp/env/", ""))
            .orElse("jdbc/" + name),
        connection);
  }

  public String name() {
    return bulkhead.name();
  }

  public int size() {
    return bulkhead.size();
  }

  private static Duration hangTimeout(Setting setting) {
    if (setting.duration().toSeconds() < 1) {
      throw setting.mistake("expected at least 1s; without this key, no query is aborted");
    }
    return setting.duration();
  }

  private static Connection readConnection(Block block) {
    var properties = new HashMap<String, String>();
    Setting url = block.require("url");
    if (!url.text().startsWith("jdbc:")) {
      throw url.mistake("expected a JDBC URL, which starts with jdbc:");
    }
    block.find("user").ifPresent(user -> properties.put("username", user.text()));
    block.find("password").ifPresent(password -> properties.put("password", password.text()));
    block
        .section("hikari")
        .flattened()
        .forEach((key, s) -> properties.put(key, hikariValue(key, s)));
    properties.putAll(JdbcUrl.withLoginApart(EmbeddedFile.resolve(url, properties.keySet())));
    return new Connection(Map.copyOf(properties));
  }

  private static String hikariValue(String key, Setting setting) {
    if (OWN_KEYS.containsKey(key)) {
      throw setting.mistake("set this with the database's own key \"" + OWN_KEYS.get(key) + "\"");
    }
    var known = PropertyElf.getPropertyNames(HikariConfig.class);
    if (!key.startsWith("dataSource.") && !known.contains(key)) {
      throw setting.unknown("HikariCP property", key, known);
    }
    String text = setting.text();
    if (!text.matches("-?\\d+")) {
      // HikariCP would log a stack trace for these. All its long properties are milliseconds.
      Object standard = PropertyElf.getProperty(key, new HikariConfig());
      if (standard instanceof Long) {
        text = Long.toString(setting.duration().toMillis());
      } else if (standard instanceof Integer) {
        throw setting.mistake("HikariCP rejects this value: it is not a whole number");
      }
    }
    var probe = new Properties();
    probe.setProperty(key, text);
    try {
      PropertyElf.setTargetFromProperties(new HikariConfig(), probe);
    } catch (RuntimeException e) {
      throw setting.mistake("HikariCP rejects this value: " + Failures.rootMessage(e));
    }
    return text;
  }
}
