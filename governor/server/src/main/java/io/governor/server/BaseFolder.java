package io.governor.server;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import org.apache.catalina.Globals;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tomcat's {@code catalina.base}: unpacked WARs, compiled pages, saved sessions, and whatever the
 * applications write there. It outlasts the run, and one launcher at a time has it.
 */
record BaseFolder(Path path, FileChannel lock) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BaseFolder.class);
  private static final String HOME = "governor-base";

  /** Takes the folder of this name, unless {@code catalina.base} names one. */
  static BaseFolder of(String name) {
    try {
      String chosen = System.getProperty(Globals.CATALINA_BASE_PROP);
      if (chosen != null) {
        BaseFolder folder = open(Path.of(chosen));
        if (!folder.take()) {
          throw new StartFailure("another launcher is using the catalina.base " + chosen, null);
        }
        return folder;
      }
      Path first = home().resolve(name);
      BaseFolder folder = open(first);
      for (int number = 2; !folder.take(); number++) {
        LOG.warn("Another launcher is using {}, so its files are not seen here", folder.path());
        folder = open(Path.of(first + "-" + number));
      }
      return folder;
    } catch (IOException e) {
      throw new StartFailure("cannot make the base folder; name one with -Dcatalina.base: " + e, e);
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static BaseFolder open(Path folder) throws IOException {
    for (String usual : List.of("conf", "logs", "temp", "webapps")) {
      Files.createDirectories(folder.resolve(usual));
    }
    return new BaseFolder(
        folder.toRealPath(), FileChannel.open(folder.resolve("governor.lock"), CREATE, WRITE));
  }

  private boolean take() throws IOException {
    if (lock.tryLock() == null) {
      lock.close();
    }
    return lock.isOpen();
  }

  /**
   * Saved sessions are secret, so a new home is created as a temporary folder, which other users
   * cannot read, and then renamed.
   */
  private static Path home() throws IOException {
    Path here = Path.of("").toAbsolutePath();
    Path usual = here.resolve(HOME);
    try {
      return Files.isDirectory(usual) ? usual : made(Files.createTempDirectory(here, HOME), usual);
    } catch (IOException readOnly) {
      Path temporary = temporaryHome();
      LOG.warn(
          "{} cannot be written to, so the applications' files last only as long as {} does. To keep them, name a folder with -Dcatalina.base",
          here,
          temporary);
      return temporary;
    }
  }

  private static Path temporaryHome() throws IOException {
    Path fresh = Files.createTempDirectory(HOME);
    UserPrincipal user = Files.getOwner(fresh);
    Path temporary =
        made(fresh, fresh.resolveSibling(HOME + "-" + user.getName().replaceAll("\\W", "-")));
    if (!Files.getOwner(temporary, NOFOLLOW_LINKS).equals(user)) {
      throw new IOException(temporary + " belongs to another user");
    }
    return temporary;
  }

  /** An earlier run may have made it, or a launcher that starts at the same moment. */
  private static Path made(Path fresh, Path home) throws IOException {
    try {
      return Files.move(fresh, home);
    } catch (IOException e) {
      Files.delete(fresh);
      if (!Files.isDirectory(home)) {
        throw e;
      }
      return home;
    }
  }
}
