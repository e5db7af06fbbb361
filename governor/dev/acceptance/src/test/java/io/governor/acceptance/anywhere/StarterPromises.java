package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.anywhere.boot.Store;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The starter in an application with Spring MVC, Security, JDBC and the actuator. */
abstract class StarterPromises extends Promises {
  /** The arguments of {@code java} that start the store on the libraries of one host module. */
  static List<String> store(String host, String... properties) {
    String classPath =
        "."
            + File.pathSeparator
            + Project.built("governor/dev/hosts/" + host + "/target/dependency")
            + "/*"
            + File.pathSeparator
            + Project.locationOf(Store.class);
    var arguments = new ArrayList<>(List.of("-cp", classPath, Store.class.getName()));
    List.of(properties).forEach(property -> arguments.add("--" + property));
    return arguments;
  }

  /** Makes a Tomcat that has this folder first on its class path give another version. */
  static void posingAs(String version, TempFolder folder) {
    folder.write(
        "org/apache/catalina/util/ServerInfo.properties",
        "server.info=Apache Tomcat/%s\nserver.number=%<s.0\n".formatted(version));
  }

  /** The conf lies in the working directory, where the starter looks by itself. */
  void start(Path jdk, String host, boolean virtualThreads) {
    site.writeConf("governor.conf", "databases.main.borrow-timeout = 200ms");
    site.launch(
        jdk,
        store(
            host,
            "server.address=127.0.0.1",
            "server.port=" + site.http.port(),
            "server.servlet.context-path=/app",
            "server.server-header=store",
            "server.shutdown=graceful",
            "server.forward-headers-strategy=native",
            "server.http2.enabled=true",
            "server.tomcat.threads.max=50",
            "server.tomcat.accesslog.enabled=true",
            "server.tomcat.accesslog.directory=" + site.folder.path(),
            "server.tomcat.accesslog.prefix=refusals",
            "server.tomcat.accesslog.pattern=%{governor.refusal}r",
            "server.tomcat.accesslog.buffered=false",
            "server.tomcat.mbeanregistry.enabled=true",
            "spring.threads.virtual.enabled=" + virtualThreads,
            "spring.mvc.servlet.path=/mvc",
            "spring.datasource.hikari.maximum-pool-size=2",
            "management.endpoints.web.exposure.include=health,metrics"));
  }

  @Test
  void applicationsOwnPoolIsTheBulkheadMain() {
    var requests = atOnce(2, "/mvc/stock");
    Http.eventually(() -> site.admin.metric("governor_pool_used") == 2);

    assertThat(site.admin.metric("governor_bulkhead_budget", "\"main\"")).isEqualTo(2);
    assertThat(site.running("main")).isEqualTo(2);
    assertThat(actuator("jdbc.connections.active")).contains("\"value\":2.0");
    var starved = site.get("/mvc/price");
    assertThat(starved.statusCode()).isEqualTo(503);
    assertThat(starved.body()).contains("\"layer\":\"pool\"", "\"rule\":\"main\"");
    assertThat(site.status("/mvc/close")).isEqualTo(200);
    assertThat(statuses(requests)).containsOnly(200);
    assertThat(site.get("/mvc/price").body()).isEqualTo("12");
  }

  @Test
  void controllersFutureHoldsThePermitUntilItCompletes() {
    var parcel = site.begin("/mvc/parcel");
    Http.eventually(() -> site.running("one") == 1);

    assertThat(site.status("/mvc/parcel")).isEqualTo(503);
    site.get("/mvc/deliver");
    assertThat(parcel.join().body()).isEqualTo("delivered");
  }

  @Test
  void hiddenPathPassesSpringSecuritysFirewallAndItsCheckOfTheToken() {
    var token = site.get("/mvc/token");
    String[] session = sessionOf(token);

    assertThat(site.post(passFor("/mvc/buy"), "", session).statusCode()).isEqualTo(403);
    assertThat(
            site.post(passFor("/mvc/buy"), "", session[0], session[1], "X-CSRF-TOKEN", token.body())
                .body())
        .isEqualTo("bought");
  }

  @Test
  void governorIsABeanAndItsMetersAreInTheApplicationsRegistry() {
    assertThat(site.get("/mvc/spend").body()).isEqualTo("admitted");
    assertThat(site.status("/counted?who=bean")).isEqualTo(429);

    Http.eventually(() -> actuator("governor.refusals?tag=rule:counted").contains("\"value\":1.0"));
  }

  @Test
  void bootsOwnSettingsHold() {
    assertThat(site.get("/mvc/actuator/health").headers().firstValue("Server")).contains("store");
  }

  @Test
  void hostAndPortThatAProxyReportsReachTheApplication() {
    var response =
        site.get(
            "/page",
            "X-Forwarded-For",
            "203.0.113.7",
            "X-Forwarded-Proto",
            "https",
            "X-Forwarded-Host",
            "shop.example",
            "X-Forwarded-Port",
            "8443");

    assertThat(response.body().lines())
        .contains("url=https://shop.example:8443/app/page", "address=203.0.113.7");
  }

  @Test
  @Order(LAST)
  void onShutdownWhoeverRunsIsServedAndWhoeverWaitsIsAnswered() {
    assertStopAnswersEverybody();
  }

  private String actuator(String meter) {
    return site.get("/mvc/actuator/metrics/" + meter).body();
  }
}
