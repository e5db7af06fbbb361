package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.OwnTomcat;
import io.governor.acceptance.Webapp;
import io.governor.testing.Ports;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ListenerTest {
  private static final String NINE = "9.0.117";

  @Nested
  class OnTomcat9 extends ListenerPromises {
    OnTomcat9() {
      super(NINE);
    }
  }

  @Nested
  @Tag("matrix")
  class OnTheOldestTomcat9 extends ListenerPromises {
    OnTheOldestTomcat9() {
      super("9.0.83");
    }
  }

  @Nested
  @Tag("matrix")
  class OnTomcat10 extends ListenerPromises {
    OnTomcat10() {
      super("10.1.59");
    }
  }

  @Nested
  @Tag("matrix")
  class OnTheOldestTomcat10 extends ListenerPromises {
    OnTheOldestTomcat10() {
      super("10.1.16");
    }
  }

  @Nested
  @Tag("matrix")
  class OnTomcat11 extends ListenerPromises {
    OnTomcat11() {
      super("11.0.24");
    }
  }

  @Nested
  @Tag("matrix")
  class OnTheOldestTomcat11 extends ListenerPromises {
    OnTheOldestTomcat11() {
      super("11.0.14");
    }
  }

  @Nested
  class AtTheStart {
    @AutoClose private final TempFolder folder = new TempFolder("tomcat");
    private final OwnTomcat tomcat = new OwnTomcat(NINE, folder.path());
    private final Http http = new Http(Ports.free());

    @Test
    void badConfStopsTomcatWithItsFileAndLine() {
      tomcat.write("conf/governor.conf", "\nlimits.api.rate = \"fast\"");

      assertThat(outputOfAFailedStart()).contains("conf/governor.conf:2: limits.api.rate: ");
    }

    @Test
    void jarOfAnotherLineStopsTomcatAndNamesTheRightOne() {
      tomcat.copy(OwnTomcat.jarFor("11"), "lib/governor.jar");

      assertThat(outputOfAFailedStart()).contains("take governor-tomcat9-all.jar");
    }

    @Test
    @Tag("matrix")
    void withNoConfTheBudgetIsMadeAroundTheWrittenThreads() {
      tomcat.useConnectors(OwnTomcat.connector(http.port(), "maxThreads='64'"));

      try (var process = tomcat.start()) {
        process.awaitOutput("Server startup in");

        assertThat(process.output()).containsPattern("max-threads +64 +set at server.xml");
      }
    }

    @Test
    @Tag("matrix")
    void unknownTomcatGetsTheFilterAndTheConfsPool() throws IOException {
      tomcat.useConnectors(OwnTomcat.connector(http.port(), ""));
      tomcat.write("lib/org/apache/catalina/util/ServerInfo.properties", "server.number=9.1.0.0");
      tomcat.write("conf/governor.conf", FilterPromises.TWO_PAGES + Rules.DATABASE);
      tomcat.install(Webapp.probe(), "webapps/ROOT");

      try (var process = tomcat.start()) {
        process.awaitOutput("WARNING.*Governor runs as a filter, because Tomcat 9.1.0.0 is not");

        assertThat(List.of(1, 2, 3))
            .map(n -> http.status("/?sql=SELECT+" + n))
            .containsExactly(200, 200, 429);
      }
    }

    private String outputOfAFailedStart() {
      tomcat.useConnectors(OwnTomcat.connector(http.port(), ""));
      try (var process = tomcat.start()) {
        process.awaitExit();
        assertThat(process.output()).doesNotContain("Server startup in");
        return process.output();
      }
    }
  }
}
