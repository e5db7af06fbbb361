package io.governor.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.testing.Certificate;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
  @TempDir private static Path folder;

  @BeforeAll
  static void prepare() throws IOException {
    Certificate.createIn(folder);
    Certificate.createIn(Files.createDirectory(folder.resolve("other")));
    Files.writeString(folder.resolve("text.war"), "not a zip");
    archive(
        folder.resolve("named.war"),
        "WEB-INF/web.xml",
        "<param-name>governor.conf</param-name> <param-value>/WEB-INF/my.conf</param-value>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps = [{ war = none.war }] | none.war does not exist
          apps = [{ war = text.war }] | text.war is not a WAR
          apps = [{ war = named.war }] | named.war/WEB-INF/my.conf
          apps = [{ war = other, path = shop }] | expected a path
          apps = [{ war = other, path = "/a" }, { war = other, path = "/a/" }] | another app
          server.connector.compresion = on | compression
          server.connector.maxThreads = 5 | server.max-threads
          server.connector.connectionTimeout = soon | does not take this value
          server.access-log = other | cannot write
          server.access-log-format = common | has no meaning without
          server { access-log = log, access-log-format = "$remote_addr" } | a pattern of Tomcat's
          server.access-log = "cert.pem/log" | cannot write
          server.users = none.xml | cannot read
          server.tls { certificate = key.pem, key = key.pem } | holds no certificate
          server.tls { certificate = cert.pem, key = cert.pem } | holds no private key
          server.tls { certificate = cert.pem, key = "other/key.pem" } | not the key of
          """)
  void mistakeIsFoundBeforeAnythingStarts(String text, String reason) throws IOException {
    Path file = Files.writeString(folder.resolve("a.conf"), text);

    assertThatThrownBy(
            () -> {
              Launch launch = Launch.of(file);
              launch.check(launch.conf());
            })
        .hasMessageContaining(reason);
  }

  @Test
  void confInsideAWarKeepsNoDatabaseInAFolderThatIsDeleted() throws IOException {
    Path war = folder.resolve("data.war");
    archive(war, "WEB-INF/governor.conf", "databases.main.url = \"jdbc:h2:./data\"");

    assertThatThrownBy(() -> Launch.of(war)).hasMessageContaining("absolute path");
  }

  @ParameterizedTest
  @CsvSource({
    "javax/servlet/Filter, jakarta/servlet/Filter, true",
    "jakarta/servlet/Filter, javax/servlet/Filter, false",
    "javax/sql/DataSource, javax/servlet/Filter, true",
    "javax/sql/DataSource, jakarta/servlet/Filter javax/servlet/Filter, false",
    "javax/sql/DataSource, '', false"
  })
  void ownCodeTellsALegacyAppOrElseItsLibraries(
      String ownCode, String library, boolean legacy, @TempDir Path app) throws IOException {
    Files.writeString(app.resolve("Own.class"), ownCode);
    archive(app.resolve("library.jar"), "lib/SomeFilter.class", library);

    assertThat(LegacyApp.isLegacy(app)).isEqualTo(legacy);
  }

  private static void archive(Path file, String entry, String text) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(file, Map.of("create", "true"))) {
      Files.createDirectories(zip.getPath(entry).getParent());
      Files.writeString(zip.getPath(entry), text);
    }
  }
}
