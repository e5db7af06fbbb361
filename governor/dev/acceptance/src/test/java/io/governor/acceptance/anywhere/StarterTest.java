package io.governor.acceptance.anywhere;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.anywhere.kiosk.Kiosk;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StarterTest {
  abstract static class InConnector extends StarterPromises {
    @Override
    public boolean blocksToWait() {
      return false;
    }

    @Test
    void uploadThatOffersHttp2InTheClearStaysOnHttp1() throws Exception {
      var upload =
          HttpRequest.newBuilder(site.http.uri("/app/upload"))
              .POST(BodyPublishers.ofString("x".repeat(10_000)));

      var answer = HttpClient.newHttpClient().send(upload.build(), BodyHandlers.ofString());

      assertThat(answer.statusCode()).isEqualTo(200);
      assertThat(answer.version()).isEqualTo(HttpClient.Version.HTTP_1_1);
    }

    @Test
    void budgetIsPrintedAndTakesThePlaceOfBootsNumbers() {
      assertThat(site.process().output())
          .contains("Governor runs in the connector of Apache Tomcat/")
          .contains("server.tomcat.threads.max has no effect")
          .containsPattern("pool main +2 ");
      int threads = (int) site.admin.metric("governor_server_budget", "\"threads\"");

      assertThat(site.get("/mvc/actuator/metrics/tomcat.threads.config.max").body())
          .contains("\"value\":" + threads + ".0");
    }
  }

  @Nested
  class OnBoot4 extends InConnector {
    @Override
    void start() {
      start(Site.THIS_JDK, "boot4", /* virtualThreads= */ false);
    }
  }

  @Nested
  class OnBoot3 extends InConnector {
    @Override
    void start() {
      start(Site.THIS_JDK, "boot3", /* virtualThreads= */ false);
    }
  }

  @Nested
  @Tag("matrix")
  class OnTheOldestBoot3 extends InConnector {
    @Override
    void start() {
      start(Site.THIS_JDK, "boot3-oldest", /* virtualThreads= */ false);
    }
  }

  abstract static class WithVirtualThreads extends StarterPromises {

    @Override
    public boolean blocksToWait() {
      return false;
    }

    @Test
    void requestsRunOnVirtualThreads() {
      assertThat(site.get("/mvc/thread").body()).startsWith("VirtualThread");
    }
  }

  @Nested
  @Tag("matrix")
  class OnBoot4WithVirtualThreads extends WithVirtualThreads {
    @Override
    void start() {
      start(jdkWithVirtualThreads(), "boot4", /* virtualThreads= */ true);
    }
  }

  @Nested
  @Tag("matrix")
  class OnBoot3WithVirtualThreads extends WithVirtualThreads {
    @Override
    void start() {
      start(jdkWithVirtualThreads(), "boot3", /* virtualThreads= */ true);
    }
  }

  @Nested
  @Tag("matrix")
  class OnAnUnknownTomcat extends StarterPromises {
    @Override
    void start() {
      posingAs("12.0.1", site.folder);
      start(Site.THIS_JDK, "boot4", /* virtualThreads= */ false);
    }

    @Override
    public boolean blocksToWait() {
      return true;
    }

    @Test
    void starterWarnsThatItIsOnlyAFilter() {
      assertThat(site.process().output())
          .containsPattern("WARN.*Governor runs as a filter, because Tomcat 12.0.1.0 is not ");
    }
  }

  @Test
  void oldestBootWithNoPoolOrMetersAndALaterPatchIsGovernedByItsYaml() throws IOException {
    var http = new Http(Ports.free());
    try (var folder = new TempFolder("kiosk");
        Stream<Path> jars =
            Files.list(Project.built("governor/dev/hosts/boot3-oldest/target/dependency"))) {
      StarterPromises.posingAs("10.1.999", folder);
      folder.write(
          "application.yml",
          """
          server: { address: 127.0.0.1, port: %d }
          governor:
            limits.once.rate: 1/h
            routes: [{ match: /paper, limits: [once] }]
          """
              .formatted(http.port()));
      String classPath =
          Stream.of(
                  Stream.of(folder.path(), Project.locationOf(Kiosk.class)),
                  jars.filter(
                      jar ->
                          !jar.getFileName()
                              .toString()
                              .matches(
                                  ".*(Hikari|jdbc|actuator|security|micrometer-(core|jakarta)).*")))
              .flatMap(paths -> paths.map(Path::toString))
              .collect(joining(File.pathSeparator));
      var arguments = new ArrayList<>(JavaProcess.QUICK_START);
      arguments.addAll(List.of("-cp", classPath, Kiosk.class.getName()));

      try (var kiosk = JavaProcess.start(arguments)) {
        kiosk.awaitOutput("Started Kiosk");

        assertThat(List.of(http.status("/paper"), http.status("/paper"))).containsExactly(200, 429);
        assertThat(kiosk.output())
            .contains("Governor runs in the connector of Apache Tomcat/10.1.999");
      }
    }
  }

  @Test
  void badConfStopsAnApplicationWithItsFileAndLine() {
    try (var folder = new TempFolder("starter")) {
      Path conf = folder.write("bad.conf", "\nlimits.api.rate = \"fast\"");
      var arguments = new ArrayList<>(JavaProcess.QUICK_START);
      arguments.addAll(
          StarterPromises.store("boot4", "server.port=0", "governor.conf=file:" + conf));

      try (var store = JavaProcess.start(arguments)) {
        assertThat(store.awaitExit()).isEqualTo(1);
        assertThat(store.output())
            .containsPattern("Description:\\s+.*bad.conf:2: limits.api.rate: ")
            .doesNotContain("\tat ");
      }
    }
  }

  private static Path jdkWithVirtualThreads() {
    if (Runtime.version().feature() >= 21) {
      return Site.THIS_JDK;
    }
    String other = System.getenv("NEWER_JAVA_HOME");
    if (other == null || other.isBlank()) {
      String why = "virtual threads need Java 21 or later: name one in NEWER_JAVA_HOME";
      System.err.println("*** SKIPPED: " + why + " ***");
      Assumptions.abort(why);
    }
    return Path.of(other);
  }
}
