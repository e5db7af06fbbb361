package io.governor.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.catalina.Host;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnpackedAppTest {
  @TempDir Path base;
  private Host host;

  @BeforeEach
  void makeHost() {
    var tomcat = new Tomcat();
    tomcat.setBaseDir(base.toString());
    host = tomcat.getHost();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jakarta.servlet.Filter", "javax.servlet.Filter"})
  void newWarReplacesTheOldOnesFilesAndLeavesTheApplications(String api) throws IOException {
    Path folder = deploy("a.jsp", api + " one", "old/b.jsp", "", "uploads/", "");
    assertThat(folder.resolve("uploads")).isEmptyDirectory();
    Files.writeString(folder.resolve("uploads/cat.png"), "meow");
    Path compiled =
        Files.createDirectories(base.resolve("work/Tomcat/localhost/ROOT/org/apache/jsp"));

    deploy("a.jsp", api + " two");

    assertThat(folder.resolve("a.jsp")).hasContent("jakarta.servlet.Filter two");
    assertThat(folder.resolve("uploads/cat.png")).hasContent("meow");
    assertThat(folder.resolve("old")).doesNotExist();
    assertThat(compiled).doesNotExist();
  }

  @Test
  void sameWarLeavesEvenItsOwnFilesAsTheApplicationChangedThem() throws IOException {
    Path settings = deploy("settings.txt", "shipped").resolve("settings.txt");
    Files.writeString(settings, "edited");

    deploy("settings.txt", "shipped");

    assertThat(settings).hasContent("edited");
  }

  @Test
  void folderThatSomebodyElseUnpackedIsLeftAlone() throws IOException {
    Files.createDirectories(base.resolve("webapps/ROOT"));

    assertThatThrownBy(() -> deploy("a.txt", "")).hasMessageContaining("move it away");
  }

  private Path deploy(String... namesAndTexts) throws IOException {
    Path war = base.resolve("app.war");
    try (var zip = new ZipOutputStream(Files.newOutputStream(war))) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        var entry = new ZipEntry(namesAndTexts[i]);
        entry.setTime(0);
        zip.putNextEntry(entry);
        zip.write(namesAndTexts[i + 1].getBytes(StandardCharsets.UTF_8));
      }
    }
    return UnpackedApp.folderOf(App.at("/", war), host);
  }
}
