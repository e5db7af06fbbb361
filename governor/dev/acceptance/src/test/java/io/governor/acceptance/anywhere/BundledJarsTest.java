package io.governor.acceptance.anywhere;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundledJarsTest {
  private static final String NOTICES = "META-INF/third-party/";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filter/target/governor-filter-all.jar",
        "filter/target/governor-filter-javax.jar",
        "listener/target/governor-tomcat9-all.jar",
        "listener/target/governor-tomcat10-all.jar"
      })
  void jarHoldsNothingUnderAnotherLibrarysName(String path) throws IOException {
    String own =
        "io/governor/.*|META-INF/(MANIFEST.MF|web-fragment.xml|third-party/.*"
            + "|services/(io.governor.*|ja\\w+.servlet.ServletContainerInitializer))";
    try (var jar = open(path)) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains("io/governor/Governor.class")
          .filteredOn(name -> !name.endsWith("/") && !name.matches(own))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filter/target/governor-filter-all.jar",
        "filter/target/governor-filter-javax.jar",
        "listener/target/governor-tomcat11-all.jar",
        "server/target/governor.jar"
      })
  void jarCarriesTheNoticesOfItsLibraries(String path) throws IOException {
    try (var jar = open(path)) {
      byte[] list = jar.getInputStream(jar.getEntry(NOTICES + "THIRD-PARTY.txt")).readAllBytes();

      assertThat(new String(list, UTF_8)).contains("(MIT) Jedis").doesNotContain("Unknown license");
      assertThat(jar.getEntry(NOTICES + "jackson-core/META-INF/NOTICE")).isNotNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"governor-filter-all.jar", "governor-filter-javax.jar"})
  void filterJarTakesFourMegabytesAtMost(String name) {
    assertThat(Project.built("governor/filter/target/" + name).toFile().length())
        .isLessThanOrEqualTo(4_000_000);
  }

  /** Boot would choose a library's version, and configure itself by finding its classes. */
  @Test
  void starterBringsNoLibraryThatTheApplicationCouldSee() throws IOException {
    Path libraries = Project.built("governor/dev/hosts/boot3/target/dependency");
    String starter = "io.governor.governor-spring-boot-starter.jar";
    String own =
        "io/governor/.*|META-INF/(MANIFEST.MF|spring.*|(third-party|maven)/.*|services/io.governor.*)";

    assertThat(libraries.toFile().list())
        .filteredOn(name -> name.matches(".*(governor|caffeine|jedis|prometheus|typesafe).*"))
        .containsExactly(starter);
    try (var jar = new ZipFile(libraries.resolve(starter).toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains(
              "io/governor/Governor.class",
              "META-INF/spring-configuration-metadata.json",
              NOTICES + "THIRD-PARTY.txt")
          .filteredOn(name -> !name.endsWith("/") && !name.matches(own))
          .isEmpty();
    }
  }

  private static ZipFile open(String path) throws IOException {
    return new ZipFile(Project.built("governor/" + path).toFile());
  }
}
