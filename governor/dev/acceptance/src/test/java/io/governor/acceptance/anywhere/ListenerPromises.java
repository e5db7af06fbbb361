package io.governor.acceptance.anywhere;

import static io.governor.acceptance.OwnTomcat.connector;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.OwnTomcat;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.Webapp;
import io.governor.testing.Certificate;
import io.governor.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * The listener in Tomcat's own distribution, with five connectors, two hosts, the manager, and
 * pools from {@code context.xml}, {@code GlobalNamingResources} and the conf.
 */
abstract class ListenerPromises extends Promises {
  private static final String POOL =
      "<Resource name='%s' type='javax.sql.DataSource' driverClassName='org.h2.Driver' url='jdbc:h2:mem:%s' maxTotal='%d' %s/>";

  private final Http written = new Http(Ports.free());
  private final Http nio2 = new Http(Ports.free());
  private final int tlsPort = Ports.free();
  private final int ajpPort = Ports.free();
  private final String version;
  private SSLContext trust;

  ListenerPromises(String version) {
    this.version = version;
  }

  @Override
  String confFolder() {
    return "conf/";
  }

  @Override
  void start() throws IOException {
    var tomcat = new OwnTomcat(version, site.folder.path());
    trust = Certificate.createIn(site.folder.path()).trustingContext();
    String connectsAtOnce = "initialSize='1'"; // H2 pins the class loader of its first caller.
    tomcat.useConnectors(
        "<Executor name='shared' namePrefix='shared-' maxThreads='30'/>",
        connector(site.http.port(), "server='kept'"),
        connector(written.port(), "maxThreads='200' maxConnections='77'"),
        OwnTomcat.tlsConnector(tlsPort, "executor='shared'"),
        connector(nio2.port(), "protocol='org.apache.coyote.http11.Http11Nio2Protocol'"),
        connector(ajpPort, "protocol='AJP/1.3' secretRequired='false'"));
    tomcat.editServerXml(
        "</GlobalNamingResources>",
        POOL.formatted("jdbc/books", "books", 5, connectsAtOnce) + "$0");
    tomcat.editServerXml(
        "prefix=\"localhost_access_log\"[^>]*>",
        "prefix='refusals' pattern='%{governor.refusal}r' buffered='false'/>");
    tomcat.editServerXml("</Engine>", "<Host name='other.example' appBase='other'/>$0");
    tomcat.write(
        "conf/tomcat-users.xml",
        """
        <tomcat-users>
          <user username='mira' password='tea' roles='member,manager-script,manager-jmx'/>
          <user username='tobin' password='tea' roles='member'/>
          <user username='ana' password='tea' roles='member'/>
        </tomcat-users>
        """);
    tomcat.write(
        "conf/Catalina/localhost/manager.xml",
        "<Context privileged='true' docBase='%s'/>"
            .formatted(tomcat.home().resolve("webapps/manager")));
    String ownSetting = "connectionInitSqls='CREATE SCHEMA IF NOT EXISTS shop; SET SCHEMA shop'";
    tomcat.install(
        Apps.site()
            .file(
                "META-INF/context.xml",
                "<Context>%s</Context>"
                    .formatted(POOL.formatted("jdbc/main", "site", 2, ownSetting))),
        "webapps/app");
    tomcat.install(
        Webapp.probe()
            .file(
                "META-INF/context.xml",
                "<Context><ResourceLink name='jdbc/main' global='jdbc/books' type='javax.sql.DataSource'/></Context>"),
        "other/ROOT");
    tomcat.install(
        Webapp.probe()
            .file(
                "META-INF/context.xml",
                "<Context>%s</Context>".formatted(POOL.formatted("jdbc/main", "spare", 1, ""))),
        "spare");
    site.writeConf("conf/governor.conf", "databases.lost.wait = 1s");
    site.adopt(tomcat.start());
  }

  @Override
  public boolean blocksToWait() {
    return false;
  }

  @Test
  void everyConnectorSharesOneLimitAndKeepsItsSettings() throws Exception {
    String path = "/app/counted/twice?who=connectors";
    var client = HttpClient.newBuilder().sslContext(trust).build();
    var overTls =
        client.send(
            HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + tlsPort + path)).build(),
            BodyHandlers.ofString());

    assertThat(overTls.version()).isEqualTo(HttpClient.Version.HTTP_2);
    assertThat(overTls.body()).contains("secure=true");
    assertThat(List.of(written.status(path), nio2.status(path))).containsExactly(200, 429);
    assertThat(site.http.get(path).headers().firstValue("Server")).contains("kept");
  }

  @Test
  void logNamesTheConnectorsThatGetOnlyTheFilterAndThePoolThatNobodyDeclares() {
    assertThat(site.process().output())
        .contains("Governor runs in the connector of Apache Tomcat/" + version)
        .containsPattern("WARNING.*runs as a filter.* port " + nio2.port() + " .*Nio2")
        .containsPattern("WARNING.*runs as a filter.* port " + ajpPort + " .*Ajp")
        .containsPattern("WARNING.*The conf names lost,")
        .doesNotContain("The conf names main,");
  }

  @Test
  void numbersThatAreWrittenInServerXmlStayAndTheOthersFollowTheBudget() {
    int budget = (int) site.admin.metric("governor_server_budget", "\"threads\"");

    assertThat(budget).isNotEqualTo(200);
    assertThat(threadPool(site.http.port(), "maxThreads")).endsWith("= " + budget);
    assertThat(threadPool(written.port(), "maxThreads")).endsWith("= 200");
    assertThat(threadPool(written.port(), "maxConnections")).endsWith("= 77");
    assertThat(manager("jmxproxy/?get=Catalina:type=Executor,name=shared&att=maxThreads"))
        .endsWith("= 30");
  }

  @Test
  void declaredPoolIsGovernedAndKeepsItsSettings() {
    var holder = site.hold("/page?sql=CREATE+TABLE+IF+NOT+EXISTS+items(id+int)", "declared");

    assertThat(site.admin.metric("governor_pool_used", "\"main\"")).isEqualTo(1);
    assertThat(site.admin.metric("governor_bulkhead_budget", "\"main\"")).isEqualTo(2);
    assertThat(site.status("/page?sql=SELECT+id+FROM+shop.items")).isEqualTo(200);
    assertThat(
            manager(
                "jmxproxy/?att=numActive&get=Catalina:type=DataSource,host=localhost,context=/app,class=javax.sql.DataSource,name=%22jdbc/main%22"))
        .endsWith("= 1");

    site.release("declared");
    assertThat(holder.join().statusCode()).isEqualTo(200);
  }

  @Test
  void globalPoolIsGovernedForAnotherHostsApplication() throws IOException {
    try (var holder = new RawConnection(site.http.port());
        var releaser = new RawConnection(site.http.port())) {
      holder.write("GET /?sql=SELECT+1&hold=global HTTP/1.1\r\nHost: other.example\r\n\r\n");
      Http.eventually(() -> site.admin.metric("governor_pool_used", "\"books\"") == 1);

      releaser.write("GET /?release=global HTTP/1.1\r\nHost: other.example\r\n\r\n");
      assertThat(holder.read().status()).isEqualTo(200);
    }
  }

  @Test
  @Order(AFTER_THE_EDIT + 5)
  void reloadedApplicationGetsThoseWhoWaitedAndItsPoolUnderTheSameName() throws IOException {
    site.change(
        Rules.EDITED
            + "bulkheads.lobby { max = 1, wait = 1min }\nroutes += { match = \"/*?lobby\", bulkhead = lobby }");
    var other = "HTTP/1.1\r\nHost: other.example\r\n\r\n";
    try (var holder = new RawConnection(site.http.port());
        var releaser = new RawConnection(site.http.port())) {
      holder.write("GET /?lobby&hold=lobby " + other);
      Http.eventually(() -> site.running("lobby") == 1);
      var waiter = site.begin("/page?lobby&sql=SELECT+1");
      Http.eventually(() -> site.waiting() == 1);

      assertThat(manager("text/reload?path=/app")).startsWith("OK");
      releaser.write("GET /?release=lobby " + other);

      assertThat(waiter.join().statusCode()).isEqualTo(200);
    }
    assertThat(site.admin.get("/metrics").body()).doesNotContain("main-2");
    assertThat(inTurn(3, "/basket", signIn("vera"))).containsExactly(200, 200, 429);
  }

  /** The site itself starts one of the JDK's threads, and so could not be collected anywhere. */
  @Test
  @Order(AFTER_THE_EDIT + 6)
  void applicationThatIsDeployedAndStoppedLeavesNoClassLoader() {
    assertThat(manager("text/deploy?path=/spare&war=file:" + site.folder.path().resolve("spare")))
        .startsWith("OK");
    assertThat(site.http.status("/spare/?sql=SELECT+1")).isEqualTo(200);

    assertThat(manager("text/stop?path=/spare")).startsWith("OK");

    Http.eventually(() -> !manager("text/findleaks").contains("/spare"));
  }

  @Test
  @Order(LAST)
  void onShutdownWhoeverRunsIsServedAndWhoeverWaitsIsAnswered() {
    assertStopAnswersEverybody();
  }

  private String threadPool(int port, String attribute) {
    return manager(
        "jmxproxy/?get=Catalina:type=ThreadPool,name=%%22http-nio-127.0.0.1-%d%%22&att=%s"
            .formatted(port, attribute));
  }

  private String manager(String command) {
    return site.http.get("/manager/" + command, as("mira")).body().strip();
  }
}
