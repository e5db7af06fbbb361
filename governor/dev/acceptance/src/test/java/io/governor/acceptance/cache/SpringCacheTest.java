package io.governor.acceptance.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache under the starter: in the connector on Boot 4, and as a filter on Boot 3. */
class SpringCacheTest {
  @ParameterizedTest
  @ValueSource(strings = {"boot3", "boot4"})
  void eachVisitorGetsTheirOwnPageAndACommonOneIsShared(String host, @TempDir Path folder)
      throws IOException {
    Path conf =
        Files.writeString(
            folder.resolve("governor.conf"), "routes = [{ match = \"GET /*\", cache.ttl = 1h }]");
    var http = new Http(Ports.free());
    var arguments = new ArrayList<>(JavaProcess.QUICK_START);
    arguments.addAll(
        List.of(
            "-cp",
            Project.built("governor/dev/hosts/" + host + "/target/dependency")
                + "/*"
                + File.pathSeparator
                + Project.locationOf(Showcase.class),
            Showcase.class.getName(),
            "--server.address=127.0.0.1",
            "--server.port=" + http.port(),
            "--server.forward-headers-strategy=native", // As on Kubernetes.
            "--governor.conf=file:" + conf));
    try (var showcase = JavaProcess.start(arguments)) {
      showcase.awaitPort(http.port());

      assertThat(bodies(http, "/language", "Accept-Language", "de", "en"))
          .containsExactly("de", "en");
      assertThat(bodies(http, "/item", "Accept", "text/html", "application/json"))
          .containsExactly("<p>tea", "[]");
      assertThat(bodies(http, "/address", "X-Forwarded-For", "192.0.2.1", "192.0.2.2"))
          .containsExactly("192.0.2.1", "192.0.2.2");
      for (String header : List.of("X-Forwarded-For", "User-Agent", "Traceparent")) {
        assertThat(bodies(http, "/sale", header, "192.0.2.1", "192.0.2.2"))
            .as(header)
            .containsOnly("call 1");
      }
    }
  }

  private static List<String> bodies(Http http, String path, String header, String... values) {
    return Stream.of(values).map(value -> http.get(path, header, value).body()).toList();
  }
}
