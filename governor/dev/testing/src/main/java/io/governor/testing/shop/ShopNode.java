package io.governor.testing.shop;

import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Postgres;
import io.governor.testing.Project;
import io.governor.testing.Redis;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The example shop in the launcher, on PostgreSQL, with no gate or request limit in the way. */
public final class ShopNode implements AutoCloseable {
  public static final int CUSTOMERS = 20_000;
  public static final int ITEMS = 4;

  private static final String CONF =
      """
      server { port = %s, address = "127.0.0.1" }
      admin.port = %s
      apps = [{ path = "/", war = "%s", parameters { customers = %s, stock = %s, vendor = "%s" } }]
      databases.main { url = "%s", user = %s, pool = 20 }
      databases.main.hikari.dataSource.reWriteBatchedInserts = true
      queues.orders { database = main, capacity = 1000000, batch = 500 }
      queues.texts { database = main, capacity = 1000000, batch = 10 }
      routes = [{ match = "POST /checkout", bulkhead = main }]
      """;

  private final TempFolder folder = new TempFolder("shop");
  private final int port = Ports.free();
  private final JavaProcess process;

  /**
   * Starts a node, and does not wait for it.
   *
   * @param vendor the shop's parameter of that name
   * @param overrides more lines of conf
   */
  public ShopNode(
      Postgres database, int stock, String vendor, String overrides, List<String> jvmOptions) {
    String conf =
        CONF.formatted(
            port,
            Ports.free(),
            Project.shopWar(),
            CUSTOMERS,
            stock,
            vendor,
            database.url(),
            database.user());
    var command = new ArrayList<>(jvmOptions);
    command.addAll(List.of("-Xmx512m", "-Djava.io.tmpdir=" + folder.path()));
    command.addAll(List.of("-jar", Project.launcherJar().toString(), "run"));
    command.add(folder.write("governor.conf", conf + overrides).toString());
    process = JavaProcess.start(folder.path(), Map.of(), command);
  }

  /** One of three nodes that together may call the vendor 400 times a second. */
  public static ShopNode oneOfThree(Postgres database, Redis redis, CountingVendor vendor) {
    String cluster =
        """
        cluster { redis = "%s", nodes = 3 }
        limits.vendor { rate = "400/s", algorithm = sliding-log, shared = true }
        databases.main.pool = 4
        queues.orders.lease = 3s
        queues.texts { pace = vendor, lease = 3s }
        """
            .formatted(redis.url());
    return new ShopNode(database, 1_000_000, vendor.url(), cluster, JavaProcess.QUICK_START);
  }

  /** The query of an order. Consecutive numbers go round the customers and the given items. */
  public static String order(int number, int items) {
    return "?customer=" + (1 + number % CUSTOMERS) + "&item=" + (1 + number % items);
  }

  /** Waits until the catalogue is served, by which time the tables are made. */
  public ShopNode awaitOpen() {
    process.awaitWhileAlive("serve the catalogue", this::servesCatalogue);
    return this;
  }

  public int port() {
    return port;
  }

  public JavaProcess process() {
    return process;
  }

  @Override
  public void close() {
    process.close();
    folder.close();
  }

  private boolean servesCatalogue() {
    try (InputStream page = URI.create("http://127.0.0.1:" + port).toURL().openStream()) {
      return page.readAllBytes().length > 0;
    } catch (IOException notYet) {
      return false;
    }
  }
}
