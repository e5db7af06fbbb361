package io.governor.testing;

import java.io.File;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds installed programs, on the PATH or where Debian keeps its servers. */
public final class Programs {
  private Programs() {}

  /**
   * The program's path. Without it the calling test is skipped, loudly; in CI, where a skip would
   * go unread, the test fails.
   */
  public static Path require(String name) {
    return find(name).orElseThrow(() -> missing(name, System.getenv("CI") != null, System.err));
  }

  public static Optional<Path> find(String name) {
    String path = System.getenv().getOrDefault("PATH", "");
    return Stream.of(
            Arrays.stream(path.split(File.pathSeparator, -1)).map(Path::of),
            Stream.of(Path.of("/usr/sbin"), Path.of("/usr/local/sbin")),
            postgresFolders())
        .flatMap(folders -> folders)
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  static RuntimeException missing(String name, boolean inCi, PrintStream log) {
    String message = "the program '" + name + "' is not installed";
    if (inCi) {
      return new IllegalStateException(message);
    }
    log.println("*** SKIPPED: " + message + " ***");
    return new TestAbortedException(message);
  }

  private static Stream<Path> postgresFolders() {
    return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Arrays::stream)
        .sorted(Comparator.reverseOrder())
        .map(version -> version.toPath().resolve("bin"));
  }
}
