package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Webapp;
import io.governor.acceptance.anywhere.host.PlainJetty;
import io.governor.acceptance.anywhere.host.PlainTomcat;
import io.governor.acceptance.anywhere.host.PlainUndertow;
import io.governor.testing.Project;
import io.governor.testing.TomcatBase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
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
