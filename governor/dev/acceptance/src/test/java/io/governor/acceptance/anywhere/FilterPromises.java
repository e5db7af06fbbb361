package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.acceptance.Http;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.anywhere.app.Farewell;
import io.governor.acceptance.anywhere.app.OwnDriver;
import io.governor.acceptance.anywhere.app.OwnFilter;
import io.governor.filter.AccountFilter;
import io.governor.filter.GovernorFilter;
import io.governor.filter.GovernorListener;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The filter's jar in a container that knows nothing of it: every promise, and its deployment. */
abstract class FilterPromises extends Promises implements ThreadPromises {
  static final String CONF = "WEB-INF/governor.conf";

  static final String TWO_PAGES =
      "limits.two.rate = \"2/h\"\nroutes = [{ match = \"/*\", limits = [two] }]\n";

  /** This leaves every jar's initializers out. */
  private static final String NO_INITIALIZERS = "<absolute-ordering/>";

  private final Http orders = new Http(Ports.free());
  private final String container;
  private final String libraries;

  /** The libraries are a folder of the build. */
  FilterPromises(Class<?> container, String libraries) {
    this.container = container.getName();
    this.libraries = libraries;
  }

  /** Lays an application out, with the filter's jar. */
  void install(Webapp app, Path folder) throws IOException {
    app.library(Project.filterJar()).writeFolder(folder);
  }

  @Override
  String confFolder() {
    return "app/WEB-INF/";
  }

  @Override
  void start() throws IOException {
    String classPath =
        String.join(
            File.pathSeparator,
            Project.built(libraries) + "/*",
            Project.locationOf(org.h2.Driver.class).toString(),
            hostClasses().toString());
    site.launch(
            Site.THIS_JDK,
            List.of("-cp", classPath, container, "" + site.http.port(), "" + orders.port()))
        .awaitPort(orders.port());
    site.writeConf("app/" + CONF, Rules.DATABASE + "\noverload-status = 503");
    // Its own copy of a library that Governor uses too, without what that copy would need to load.
    Webapp app = Apps.site().library(Project.locationOf(HikariDataSource.class));
    assertThat(deploy("app", app)).as(site.process()::output).isEqualTo("started");
  }

  @Override
  public boolean blocksToWait() {
    return true;
  }

  @Test
  void governorsLogReachesTheContainers() {
    assertThat(site.process().output()).containsPattern("Governing /app/ by .*" + CONF);
  }

  @Test
  @Order(LAST)
  void badConfFailsTheDeploymentWithItsFileAndLine() throws IOException {
    Webapp app = Apps.with().file(CONF, "\nlimits.api.rate = \"fast\"");

    assertThat(deploy("bad", app)).isEqualTo("failed");
    site.process().awaitOutput("bad/" + CONF + ":2: limits.api.rate: ");
    assertThat(site.http.status("/bad/page")).isIn(404, 503);
    assertNothingRemainsOf("bad");
  }

  @Test
  @Order(LAST)
  void filterDeclaredTwiceByHandKeepsItsPlaceAndChargesOnce() throws IOException {
    Path conf = site.folder.write("elsewhere.conf", TWO_PAGES);
    Webapp app =
        Apps.with(
                Apps.parameter("governor.conf", conf.toString()),
                Webapp.filter("own", OwnFilter.class.getName()),
                Webapp.filter("first", GovernorFilter.class.getName()),
                Webapp.filter("second", GovernorFilter.class.getName()))
            .file(CONF, "not read, since another is named");

    assertThat(deploy("by-hand", app)).isEqualTo("started");
    assertTwoPagesAreServedBy("by-hand");
    var refusal = site.http.get("/by-hand/page");
    assertThat(refusal.headers().allValues("Cache-Control")).containsExactly("no-store");
    assertThat(refusal.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
  }

  @Test
  @Order(LAST)
  void filterThatStartsAloneRefusesALimitByAccountThatItCouldNotCheck() throws IOException {
    Webapp app =
        Apps.with(NO_INITIALIZERS, Webapp.filter("governor", GovernorFilter.class.getName()))
            .file(CONF, TWO_PAGES + "limits.two.key = account");

    assertThat(deploy("alone", app)).isEqualTo("failed");
    site.process()
        .awaitOutput("cannot learn the account: declare " + AccountFilter.class.getName());
  }

  @Test
  @Order(LAST)
  void listenerDeclaredFirstInstallsGovernorAndStopsItLast() throws IOException {
    Webapp app =
        Apps.with(
                NO_INITIALIZERS,
                Apps.listener(GovernorListener.class.getName()),
                Apps.listener(Farewell.class.getName()))
            .classes(Farewell.class, OwnDriver.class)
            .file("WEB-INF/classes/META-INF/services/java.sql.Driver", OwnDriver.class.getName())
            .file(CONF, TWO_PAGES + "databases.main.url = \"jdbc:own:mem:\"");

    assertThat(deploy("listener", app)).as(site.process()::output).isEqualTo("started");
    assertTwoPagesAreServedBy("listener");
    orders.get("/undeploy/listener");
    site.process().awaitOutput("farewell with a connection: true");
  }

  @Test
  @Order(LAST)
  void undeployingLeavesNoThreadAndNoClassLoader() throws IOException {
    var admin = new Http(Ports.free());
    String conf =
        """
        admin.port = %d
        overload-status = 503
        gates.sale.captcha = image
        queues.texts.database = main
        limits.paced { rate = "1/h", burst = 2, algorithm = leaky-bucket }
        routes = [
          { match = "/busy/paced", limits = [paced] }
          { match = "/busy/vendor", limits = [vendor] }
          { match = "/busy/catalogue", cache.ttl = 1h }
          { match = "POST /busy/buy", gate = sale }
        ]
        databases.main.url = "jdbc:h2:mem:busy"
        %s
        """
            .formatted(admin.port(), site.cluster());
    Webapp app =
        Apps.with().file(CONF, conf).file("META-INF/context.xml", "<Context unloadDelay='50'/>");
    assertThat(deploy("busy", app)).isEqualTo("started");
    // In Jetty a connection that stays open keeps the last application that it reached.
    try (var client = new RawConnection(site.http.port())) {
      for (String path : List.of("paced", "catalogue", "tricks/borrow", ".governor/gates/sale")) {
        assertThat(client.request("GET /busy/" + path).read().status()).as(path).isEqualTo(200);
      }
      client.request("POST /busy/.governor/gates/sale", "Content-Length: 2").write("{}");
      assertThat(client.read().status()).isEqualTo(403);
      Http.eventually(() -> client.request("GET /busy/vendor").read().status() == 429);
      assertThat(List.of("/", "/status")).allMatch(path -> admin.status(path) == 200);
      client.request("GET /busy/paced");
      Http.eventually(() -> admin.metric("governor_waiting") == 1);

      assertThat(orders.get("/undeploy/busy").body()).isEqualTo("stopped");

      assertThat(client.read().status()).isEqualTo(503);
    }
    assertNothingRemainsOf("busy");
    assertThat(Ports.isOpen(admin.port())).isFalse();
  }

  @Test
  @Order(LAST)
  void routeWithoutTheContextPathIsWarnedOf() throws IOException {
    Webapp app = Apps.with().file(CONF, "routes = [{ match = \"/order\", max = 1 }]");

    assertThat(deploy("astray", app)).isEqualTo("started");
    site.process().awaitOutput("route \"/order\" lies outside this application");
  }

  String deploy(String name, Webapp app) throws IOException {
    Path folder = site.folder.path().resolve(name);
    install(app, folder);
    return deploy(name, folder);
  }

  String deploy(String name, Path folder) {
    return orders.get("/deploy/" + name + "?" + folder.toUri().getRawPath()).body();
  }

  void assertTwoPagesAreServedBy(String name) {
    String page = "/" + name + "/page";
    assertThat(List.of(site.http.status(page), site.http.status(page), site.http.status(page)))
        .containsExactly(200, 200, 429);
  }

  private void assertNothingRemainsOf(String name) {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(
            () -> {
              site.get("/health"); // Jetty's selector keeps the last connection that it served.
              assertThat(orders.get("/remains/" + name).body()).isEmpty();
            });
  }

  /** The container gets its own classes alone: the application's must come from the application. */
  private Path hostClasses() throws IOException {
    Path folder = site.folder.path().resolve("host");
    String own = container.substring(0, container.lastIndexOf('.')).replace('.', '/');
    Files.createDirectories(folder.resolve(own).getParent());
    Files.createSymbolicLink(folder.resolve(own), Project.locationOf(getClass()).resolve(own));
    return folder;
  }
}
