package io.governor.acceptance.hosting;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.apps.BootApp;
import io.governor.acceptance.hosting.apps.Inspector;
import io.governor.testing.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other people's applications, unmodified and side by side in one launcher. */
class ApplicationsTest {
  private static final String CONTEXT_XML =
      """
      <Context>
        <Resource name="jdbc/own" auth="Container" type="javax.sql.DataSource"
            driverClassName="org.h2.Driver" url="jdbc:h2:mem:own" username="mira" password="sesame"
            maxTotal="3" maxIdle="2" maxWaitMillis="10000" defaultAutoCommit="false"
            defaultTransactionIsolation="SERIALIZABLE"/>
        <Resource name="jdbc/other" type="javax.sql.DataSource" maxActive="4" initialSize="1"
            factory="org.apache.tomcat.jdbc.pool.DataSourceFactory"
            driverClassName="org.h2.Driver" url="jdbc:h2:mem:other" initSQL="SET @mark = 'set'"/>
        <Resource name="jdbc/hikari" type="javax.sql.DataSource" maximumPoolSize="5"
            factory="com.zaxxer.hikari.HikariJNDIFactory" jdbcUrl="jdbc:h2:mem:hikari"/>
        <Resource name="jdbc/main" type="javax.sql.DataSource" url="jdbc:h2:mem:overridden"/>
      </Context>
      """;
  private static final String BOOT_JARS =
      "(spring-(aop|beans|boot|context|core|expression|web).*|commons-logging|jspecify|micrometer-(commons|observation))-[\\d.]+\\.jar";

  private static Launcher server;
  private static Http http;
  private static Path wiki;
  private static byte[] wikiBefore;

  @BeforeAll
  static void start() throws IOException {
    server = new Launcher();
    http = server.http();
    wiki = fetched("jspwiki-war.war");
    wikiBefore = Files.readAllBytes(wiki);
    Webapp boot = new Webapp().classes(BootApp.class);
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(jar -> jar.getFileName().toString().matches(BOOT_JARS))
        .forEach(boot::library);
    Path own =
        Webapp.probe()
            .classes(Inspector.class)
            .file("META-INF/context.xml", CONTEXT_XML)
            .writeWar(server.file("own.war"));
    Path filtered =
        Webapp.probe()
            .classes(Inspector.class)
            .library(Project.filterJar())
            .file("WEB-INF/governor.conf", "clients.deny = [\"127.0.0.1\"]")
            .writeWar(server.file("filtered.war"));
    server
        .app("/jsp", fetched("jetty-ee10-demo-jsp-webapp.war"))
        .app("/wiki", wiki)
        .app("/boot", boot.writeWar(server.file("boot.war")))
        .app("/", own)
        .start(
            """
            apps = [{ path = "/a/b", war = "%s", own-conf = ignore, parameters.theme = red }]
            server.connector.server = Hidden
            databases.main { url = "jdbc:h2:mem:main", hikari.autoCommit = false }
            """
                .formatted(filtered),
            "--lib",
            fetched("mariadb-java-client.jar").toString());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void jettysDemoCompilesItsPagesTagsAndBeans() {
    assertThat(http.get("/jsp/expr.jsp?A=1").body()).contains("JSP2.0 Expressions");
    assertThat(http.get("/jsp/bean1.jsp").body()).contains("Counter accessed 1 times");
    assertThat(http.status("/jsp/tag.jsp")).isEqualTo(200);
    assertThat(http.status("/jsp/tagfile.jsp")).isEqualTo(200);
  }

  @Test
  void javaxApplicationIsConvertedAndItsWarLeftAsItWas() throws IOException {
    assertThat(http.get("/wiki/Wiki.jsp?page=Main").body()).contains("JSPWiki: Main");
    assertThat(wiki).hasBinaryContent(wikiBefore);
    assertThat(server.process().output().lines().filter(line -> line.contains("converting")))
        .singleElement()
        .asString()
        .contains("jspwiki");
  }

  @Test
  void springBootWarStarts() {
    assertThat(http.get("/boot/hello").body()).isEqualTo("Hello from Spring Boot");
  }

  @Test
  void applicationThatSetsUpLoggingLeavesTheLaunchersAlone() {
    http.get("/?fail");

    server.process().awaitOutput("^\\d{4}-\\d\\d-\\d\\d \\S+ SEVERE .*asked to fail");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "class?name=com.zaxxer.hikari.HikariDataSource",
        "class?name=com.typesafe.config.Config",
        "class?name=org.slf4j.Logger",
        "class?name=org.h2.Driver",
        "class?name=org.apache.commons.io.IOUtils",
        "class?name=io.governor.server.Main",
        "resource?name=org/postgresql/Driver.class",
        "resource?name=META-INF/services/org.slf4j.spi.SLF4JServiceProvider",
        "resource?name=info.properties"
      })
  void launchersLibrariesAreInvisible(String question) {
    assertThat(http.get("/inspect/" + question).body()).isIn("", "false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"java.sql.Driver", "org.apache.catalina.Valve", "org.mariadb.jdbc.Driver"})
  void platformContainerAndLibAreVisible(String name) {
    assertThat(http.get("/inspect/class?name=" + name).body()).isEqualTo(name);
    assertThat(http.get("/inspect/resource?name=" + name.replace('.', '/') + ".class").body())
        .isEqualTo("true");
  }

  @Test
  void governorsApiIsTheLaunchersEvenBesideABundledFilter() {
    assertThat(http.get("/inspect/governor").body()).isEqualTo("false");
    assertThat(http.get("/a/b/inspect/governor").body()).isEqualTo("false");
  }

  @Test
  void dataSourceOfContextXmlBecomesAGovernedPool() {
    String sql =
        "select user() || ' ' || isolation_level from information_schema.sessions"
            + " where session_id = session_id()";

    assertThat(query("jdbc/own", sql)).isEqualTo("MIRA SERIALIZABLE, autoCommit false");
    assertThat(server.process().output()).containsPattern("pool own +3 ").doesNotContain("sesame");
    assertThat(server.admin().get("/metrics").body()).contains("bulkhead=\"own\"");
  }

  @Test
  void dataSourceIsMadeByTheFactoryThatItNames() {
    assertThat(query("jdbc/other", "select @mark")).startsWith("set,");
    assertThat(query("jdbc/hikari", "select database()")).startsWith("HIKARI,");
    assertThat(server.process().output()).containsPattern("pool other +4 ");
    assertThat(server.process().output()).containsPattern("pool hikari +5 ");
  }

  @Test
  void confsPoolWinsOverContextXmlAndHasItsHikariProperties() {
    assertThat(query("jdbc/main", "select database()")).isEqualTo("MAIN, autoCommit false");
  }

  @Test
  void connectorAttributesAndEachAppsParametersPassThrough() {
    assertThat(http.get("/a/b/").body()).contains("theme=red");
    assertThat(http.get("/").body()).contains("theme=null");
    assertThat(http.get("/").headers().firstValue("Server")).contains("Hidden");
  }

  private static String query(String pool, String sql) {
    return http.get("/inspect/query?name=" + pool + "&sql=" + encode(sql, UTF_8)).body();
  }

  private static Path fetched(String name) {
    return Project.built("governor/dev/acceptance/target/wars/" + name);
  }
}
