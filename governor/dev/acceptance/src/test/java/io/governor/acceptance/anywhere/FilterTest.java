package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.anywhere.host.PlainJetty;
import io.governor.acceptance.anywhere.host.PlainTomcat;
import io.governor.acceptance.anywhere.host.PlainUndertow;
import io.governor.testing.ChildProcess;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import io.governor.testing.TomcatBase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FilterTest {
  @Nested
  class OnTomcat11 extends FilterPromises {
    OnTomcat11() {
      super(PlainTomcat.class, "governor/dev/acceptance/target/tomcat11");
    }

    /** As in a WAR that is not unpacked, from which Tomcat would take long to load classes. */
    @Test
    @Order(LAST)
    void confThatIsNoFileIsReadFromItsArchive() throws IOException {
      Path resources =
          new Webapp()
              .file("META-INF/resources/" + CONF, "\uFEFF" + TWO_PAGES.replace("\n", "\r\n"))
              .writeWar(site.folder.path().resolve("resources.jar"));

      assertThat(deploy("packed", Apps.with().library(resources))).isEqualTo("started");
      assertTwoPagesAreServedBy("packed");
      assertThat(site.process().output()).contains("by governor.conf in the WAR");
    }
  }

  @Nested
  @Tag("matrix")
  class OnTomcat10 extends FilterPromises {
    OnTomcat10() {
      super(PlainTomcat.class, "governor/dev/acceptance/target/tomcat10");
    }

    @Test
    @Order(LAST)
    void jarForTheOtherNamespaceFailsTheDeployment() throws IOException {
      Path folder = site.folder.path().resolve("wrong");
      Apps.with().library(Project.javaxFilterJar()).writeFolder(folder);

      assertThat(deploy("wrong", folder)).isEqualTo("failed");
      site.process().awaitOutput("NeedsTheOtherFilterJar");
    }
  }

  @Nested
  @Tag("matrix")
  class OnTomcat9 extends FilterPromises {
    OnTomcat9() {
      super(PlainTomcat.class, "governor/dev/acceptance/target/tomcat9");
    }

    /** The application is turned into a {@code javax} one as the filter was. */
    @Override
    void install(Webapp app, Path folder) throws IOException {
      TomcatBase.writeAsJavax(app::writeFolder, folder, Path.of(folder + "-jakarta"));
      new Webapp().library(Project.javaxFilterJar()).writeFolder(folder);
    }
  }

  @Nested
  class InTomcatsDistribution {
    @AutoClose private final TempFolder folder = new TempFolder("tomcat");
    private final Http http = new Http(Ports.free());
    private final Http admin = new Http(Ports.free());

    @Test
    void poolOfContextXmlIsGovernedAndGivenBackAndARefusalKeepsItsConnection() throws IOException {
      try (var process = startWithAPoolOfThree();
          var client = new RawConnection(http.port())) {
        assertThat(http.status("/?sql=SELECT+1")).isEqualTo(200);
        client.request("GET /one?sql=SELECT+1&hold=first");
        Http.eventually(() -> admin.metric("governor_pool_used", "\"main\"") == 1);

        assertThat(admin.metric("governor_bulkhead_budget", "\"main\"")).isEqualTo(3);
        try (var refused = new RawConnection(http.port())) {
          assertThat(refused.request("GET /one").read().status()).isEqualTo(429);
          assertThat(refused.request("GET /?release=first").read().status()).isEqualTo(200);
        }
        assertThat(client.read().status()).isEqualTo(200);
        assertThat(folder.path().resolve("items.lock.db")).exists();
        process.terminate();
        assertThat(folder.path().resolve("items.lock.db")).doesNotExist();
      }
    }

    /** H2 removes its lock file when the last connection is closed, which Tomcat must do. */
    private ChildProcess startWithAPoolOfThree() {
      var tomcat = new TomcatBase("9.0.117", folder.path());
      tomcat.useDefaultConnectorOn(http.port());
      tomcat.copy(Project.locationOf(org.h2.Driver.class), "lib/h2.jar");
      tomcat.install(Webapp.probe()::writeFolder, "webapps/ROOT");
      tomcat.copy(Project.javaxFilterJar(), "webapps/ROOT/WEB-INF/lib/governor.jar");
      tomcat.write(
          "webapps/ROOT/META-INF/context.xml",
          """
          <Context>
            <Resource name='jdbc/main' type='javax.sql.DataSource' maxTotal='3' driverClassName='org.h2.Driver'
                      url='jdbc:h2:./items;FILE_LOCK=FILE;DB_CLOSE_ON_EXIT=FALSE'/>
          </Context>
          """);
      tomcat.write(
          "webapps/ROOT/" + FilterPromises.CONF,
          "routes = [{ match = \"/one\", max = 1, wait = 0s }]\nadmin.port = " + admin.port());
      var process = new ChildProcess(tomcat.command(JavaProcess.QUICK_START));
      process.awaitOutput("Server startup in");
      return process;
    }
  }

  @Nested
  @Tag("matrix")
  class OnJetty12 extends FilterPromises {
    OnJetty12() {
      super(PlainJetty.class, "governor/dev/hosts/jetty/target/dependency");
    }

    @Override
    public boolean rejectsEmptySegments() {
      return true;
    }
  }

  @Nested
  @Tag("matrix")
  class OnUndertow extends Promises implements ThreadPromises {
    @Override
    void start() {
      String classPath =
          String.join(
              File.pathSeparator,
              Project.built("governor/dev/hosts/undertow/target/dependency") + "/*",
              Project.filterJar().toString(),
              Project.locationOf(org.h2.Driver.class).toString(),
              Project.locationOf(PlainUndertow.class).toString());
      Path conf = site.writeConf("governor.conf", Rules.DATABASE);
      site.launch(
              Site.THIS_JDK,
              List.of(
                  "-Dgovernor.conf=" + conf,
                  "-cp",
                  classPath,
                  PlainUndertow.class.getName(),
                  "" + site.http.port()))
          .awaitPort(site.http.port());
    }

    @Override
    public boolean blocksToWait() {
      return true;
    }
  }
}
