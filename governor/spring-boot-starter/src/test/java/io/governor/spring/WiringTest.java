package io.governor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.Governor;
import io.governor.core.conf.ConfException;
import io.governor.runtime.Node;
import io.governor.testing.Ports;
import io.governor.tomcat.GovernedProtocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.catalina.connector.Connector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizerBeanPostProcessor;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** The applications that the acceptance tests' store is not. */
class WiringTest {
  @TempDir Path folder;
  private GenericApplicationContext context = new AnnotationConfigApplicationContext();

  @AfterEach
  void close() {
    context.close();
  }

  @Test
  void primaryPoolIsMainAndAnotherGoesByItsBean() throws Exception {
    context.registerBean("orders", DataSource.class, () -> pool(3), bean -> bean.setPrimary(true));
    context.registerBean("reports", DataSource.class, () -> pool(1));
    start("databases.reports.borrow-timeout = 0s");
    DataSource reports = context.getBean("reports", DataSource.class);

    assertThat(node().enforcement().pools()).containsOnlyKeys("main", "reports");
    assertThat(node().enforcement().pools().get("main").rule().size()).isEqualTo(3);
    try (Connection unused = reports.getConnection()) {
      assertThatThrownBy(reports::getConnection)
          .isInstanceOf(SQLException.class)
          .hasMessageStartingWith("pool reports: ");
    }
  }

  @Test
  void poolThatASecondBeanHandsOnIsGovernedOnce() throws IOException {
    context.registerBean("orders", DataSource.class, () -> pool(3));
    context.registerBean("same", DataSource.class, () -> (DataSource) context.getBean("orders"));
    start("");

    assertThat(node().enforcement().pools()).containsOnlyKeys("main");
  }

  @Test
  void applicationCanTakeItsDataSourceFromGovernor() throws Exception {
    context.registerBean(DataSource.class, () -> context.getBean(Governor.class).dataSource("own"));
    start("databases.own.url = \"jdbc:h2:mem:\"");

    try (Connection connection = context.getBean(DataSource.class).getConnection()) {
      assertThat(connection.isValid(5)).isTrue();
    }
  }

  @Test
  void confIsFoundInTheApplicationsJar() throws IOException {
    Path jar = folder.resolve("application.jar");
    try (var archive = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      Files.writeString(archive.getPath("governor.conf"), "pressure = always");
    }
    try (var loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
      context.setClassLoader(loader);
      refresh();

      assertThat(context.getBean(Governor.class).underPressure()).isTrue();
      assertThat(node().confStatus().file()).isEqualTo("governor.conf in the jar");
    }
  }

  @ParameterizedTest
  @CsvSource({"absent.conf", "file:absent.conf", "classpath:absent.conf"})
  void confThatIsNamedMustExist(String place) {
    setConf(place);

    assertThatThrownBy(this::refresh)
        .rootCause()
        .isInstanceOf(ConfException.class)
        .hasMessageContaining("absent.conf")
        .hasMessageEndingWith("does not exist");
  }

  @Test
  void everyConnectorOfTheApplicationsOwnFactoryIsGovernedAndKeepsItsSettings() throws Exception {
    var second = new Connector();
    second.setPort(0);
    second.setProperty("maxHeaderCount", "77");
    second.setProperty("socket.rxBufSize", "30000");
    second.setProperty("address", "127.0.0.1");

    TomcatWebServer server = serve(factory -> factory.addAdditionalConnectors(second));

    assertThat(server.getTomcat().getService().findConnectors())
        .hasSize(2)
        .allMatch(connector -> connector.getProtocolHandler() instanceof GovernedProtocol);
    assertThat(second.getProperty("maxHeaderCount")).isEqualTo(77);
    assertThat(second.getProperty("socket.rxBufSize")).isEqualTo("30000");
    assertThat(statusAt(server.getPort())).isEqualTo(503);
    assertThat(statusAt(second.getLocalPort())).isEqualTo(503);
  }

  @Test
  void anotherProtocolKeepsItsConnectorAndGetsTheFilter() throws Exception {
    TomcatWebServer server =
        serve(factory -> factory.setProtocol("org.apache.coyote.http11.Http11Nio2Protocol"));

    assertThat(statusAt(server.getPort())).isEqualTo(503);
    assertThat(node().fit().gauges()).noneMatch(gauge -> gauge.name().equals("connections"));
  }

  @Test
  void secondContextOfOneConfTakesAnotherAdminPortAndTheFirstGivesItsBack() throws IOException {
    int port = Ports.free();
    start("admin.port = " + port);
    try (var first = context) {
      context = new AnnotationConfigApplicationContext();
      start("admin.port = " + port);

      assertThat(first.getBean(Node.class).adminUrl().orElseThrow()).endsWith(":" + port + "/");
      assertThat(node().adminUrl().orElseThrow()).doesNotEndWith(":" + port + "/");
    }
    context.close();
    context = new AnnotationConfigApplicationContext();
    start("admin.port = " + port);

    assertThat(node().adminUrl().orElseThrow()).endsWith(":" + port + "/");
  }

  @Test
  void disabledStarterReadsNoConfAndLeavesThePoolAlone() throws IOException {
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("off", Map.of("governor.enabled", "off")));
    context.registerBean(DataSource.class, () -> pool(3));

    start("not a conf");

    assertThat(context.getBeansOfType(Governor.class)).isEmpty();
    assertThat(context.getBean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class);
  }

  private TomcatWebServer serve(Consumer<TomcatServletWebServerFactory> setUp) throws IOException {
    var factory = new TomcatServletWebServerFactory(0);
    factory.setAddress(InetAddress.getLoopbackAddress());
    factory.setRegisterDefaultServlet(true);
    setUp.accept(factory);
    var web = new AnnotationConfigServletWebServerApplicationContext();
    context = web;
    web.registerBean(WebServerFactoryCustomizerBeanPostProcessor.class);
    web.registerBean(TomcatServletWebServerFactory.class, () -> factory);
    start("routes = [{ match = \"/*\", switched-off = true }]");
    return (TomcatWebServer) web.getWebServer();
  }

  private void start(String conf) throws IOException {
    setConf(Files.writeString(folder.resolve("governor.conf"), conf).toString());
    refresh();
  }

  private void setConf(String place) {
    var properties = new MapPropertySource("test", Map.of("governor.conf", place));
    context.getEnvironment().getPropertySources().addFirst(properties);
  }

  private void refresh() {
    context.registerBean(GovernorAutoConfiguration.class);
    context.refresh();
  }

  private Node node() {
    return context.getBean(Node.class);
  }

  private static int statusAt(int port) throws Exception {
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/")).build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.discarding()).statusCode();
  }

  private static DataSource pool(int size) {
    var pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:");
    pool.setMaximumPoolSize(size);
    return pool;
  }
}
