package io.governor.testing;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout that this code was built in, and what the build has made there. */
public final class Project {
  private Project() {}

  /** The repository's top folder, wherever the JVM was started. */
  public static Path root() {
    Path here = locationOf(Project.class);
    for (Path folder = here; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve("governor/dev/testing/pom.xml"))) {
        return folder;
      }
    }
    throw new IllegalStateException(here + " is not inside a checkout of Governor");
  }

  public static Path launcherJar() {
    return built("governor/server/target/governor.jar");
  }

  public static Path filterJar() {
    return built("governor/filter/target/governor-filter-all.jar");
  }

  public static Path javaxFilterJar() {
    return built("governor/filter/target/governor-filter-javax.jar");
  }

  public static Path shopWar() {
    return built("webapp-example/target/shop.war");
  }

  /** A product of the build, by its path from the top folder. Throws if it is not there. */
  public static Path built(String path) {
    Path file = root().resolve(path);
    if (!Files.exists(file)) {
      throw new IllegalStateException(path + " is not built: run `mvn package -DskipTests`");
    }
    return file;
  }

  /** The jar or the folder that a class was loaded from. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("cannot locate " + type.getName(), e);
    }
  }
}
