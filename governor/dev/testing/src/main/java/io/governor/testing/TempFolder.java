package io.governor.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A temporary folder that is deleted on close, or when this JVM ends. */
public final class TempFolder implements AutoCloseable {
  private final Path path;
  private final Watchdog watchdog;

  public TempFolder(String purpose) {
    try {
      path = Files.createTempDirectory("governor-" + purpose + "-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The pause lets other watchdogs end the processes that still write here.
    watchdog = new Watchdog("sleep 2; rm -rf -- \"$1\"", List.of(path.toString()));
  }

  public Path path() {
    return path;
  }

  /** Writes a text file, and the folders above it. */
  public Path write(String name, String text) {
    Path file = path.resolve(name);
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    ChildProcess.run(List.of("rm", "-rf", "--", path.toString()));
    watchdog.dismiss();
  }
}
