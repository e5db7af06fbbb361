package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.testing.JavaProcess;
import io.governor.testing.TempFolder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class StarterTest {
  @Nested
  class OnBoot4 extends StarterPromises {
    @Override
    void start() {
      start(Site.THIS_JDK, "boot4", /* virtualThreads= */ false);
    }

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
          .contains("Governor runs in the connector of Apache Tomcat/11.0.")
          .contains("server.tomcat.threads.max has no effect")
          .containsPattern("pool main +2 ");
      int threads = (int) site.admin.metric("governor_server_budget", "\"threads\"");

      assertThat(site.get("/mvc/actuator/metrics/tomcat.threads.config.max").body())
          .contains("\"value\":" + threads + ".0");
    }
  }

  @Nested
  class OnBoot4WithVirtualThreads extends StarterPromises {
    @Override
    void start() {
      start(jdkWithVirtualThreads(), "boot4", /* virtualThreads= */ true);
    }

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
  class OnBoot3 extends StarterPromises {
    @Override
    void start() {
      start(Site.THIS_JDK, "boot3", /* virtualThreads= */ false);
    }

    @Override
    public boolean blocksToWait() {
      return true;
    }

    @Test
    void starterSaysThatItIsOnlyAFilter() {
      assertThat(site.process().output())
          .contains("Governor runs as a filter, because the server is Apache Tomcat/10.1.");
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
