package io.governor.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.catalina.Host;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.util.ContextName;
import org.apache.tomcat.util.buf.UriUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An application's folder under {@code webapps}. A list beside it says which files came from the
 * WAR. A new WAR replaces just those, so what the application has written there stays.
 *
 * <p>The list's first line is its format, the second is the WAR's checksum, and the rest are paths.
 */
final class UnpackedApp {
  private static final Logger LOG = LoggerFactory.getLogger(UnpackedApp.class);
  private static final String FORMAT = "format 1";
  private static final String UNFINISHED = "unfinished";
  private static final String STAGE = ".stage";

  private final Host host;
  private final Path war;
  private final String name;
  private final Path folder;
  private final Path list;

  private UnpackedApp(App app, Host host) {
    this.host = host;
    war = app.war();
    name = new ContextName(app.path(), null).getBaseName();
    folder = host.getAppBaseFile().toPath().resolve(name);
    list = folder.resolveSibling("." + name + ".files");
  }

  /** The application as a folder that this Tomcat can run. The original is only read. */
  static Path folderOf(App app, Host host) throws IOException {
    if (Files.isDirectory(app.war()) && !LegacyApp.isLegacy(app.war().toRealPath())) {
      return app.war().toRealPath();
    }
    return new UnpackedApp(app, host).update();
  }

  private Path update() throws IOException {
    List<String> before = Files.exists(list) ? Files.readAllLines(list) : List.of();
    if (Files.exists(folder) && (before.size() < 2 || !before.get(0).equals(FORMAT))) {
      throw new IOException(folder + " was not unpacked by this version; move it away");
    }
    String checksum = checksum();
    if (Files.exists(folder) && before.get(1).equals(checksum)) {
      return folder;
    }
    Path stage = folder.resolveSibling(STAGE);
    ExpandWar.delete(stage.toFile());
    Files.createDirectories(stage);
    Path fresh = prepareIn(stage);
    List<String> paths = under(fresh).stream().map(p -> fresh.relativize(p).toString()).toList();
    remove(before.stream().skip(2).toList());
    writeList(UNFINISHED, paths); // After a crash, the next start removes these and begins again.
    for (String path : paths) {
      if (Files.isDirectory(fresh.resolve(path))) {
        Files.createDirectories(folder.resolve(path));
      } else {
        Files.move(fresh.resolve(path), folder.resolve(path), REPLACE_EXISTING);
      }
    }
    writeList(checksum, paths);
    ExpandWar.delete(stage.toFile());
    return folder;
  }

  private Path prepareIn(Path stage) throws IOException {
    Path unpacked =
        Files.isDirectory(war)
            ? war.toRealPath()
            : Path.of(ExpandWar.expand(host, UriUtil.buildJarUrl(war.toFile()), STAGE + "/war"));
    if (!LegacyApp.isLegacy(unpacked)) {
      return unpacked;
    }
    LOG.info("{} is written for javax.servlet: converting a copy to jakarta.servlet", war);
    Path converted = stage.resolve("converted");
    LegacyApp.convert(unpacked, converted);
    return converted;
  }

  /** Compiled pages go too: Jasper compares times, which a reproducible WAR never changes. */
  private void remove(List<String> paths) throws IOException {
    for (int last = paths.size() - 1; last >= 0; last--) {
      Path path = folder.resolve(paths.get(last));
      if (!Files.isDirectory(path) || (!Files.isSymbolicLink(path) && under(path).size() == 1)) {
        Files.deleteIfExists(path);
      }
    }
    Path work = host.getCatalinaBase().toPath().resolve("work").resolve(host.getParent().getName());
    ExpandWar.delete(work.resolve(host.getName()).resolve(name).resolve("org/apache/jsp").toFile());
  }

  private void writeList(String checksum, List<String> paths) throws IOException {
    var lines = new ArrayList<>(List.of(FORMAT, checksum));
    lines.addAll(paths);
    Files.move(Files.write(Path.of(list + ".new"), lines), list, ATOMIC_MOVE);
  }

  /** Another version of the launcher may convert otherwise, so that counts too. */
  private String checksum() throws IOException {
    var sum = new CRC32C();
    sum.update(String.valueOf(getClass().getPackage().getImplementationVersion()).getBytes(UTF_8));
    Path original = war.toRealPath();
    long bytes = 0;
    for (Path file : under(original).stream().filter(Files::isRegularFile).toList()) {
      sum.update(original.relativize(file).toString().getBytes(UTF_8));
      try (InputStream in = new CheckedInputStream(Files.newInputStream(file), sum)) {
        bytes += in.transferTo(OutputStream.nullOutputStream());
      }
    }
    return bytes + " " + Long.toHexString(sum.getValue());
  }

  /** The path and all below it, each folder ahead of its content. */
  private static List<Path> under(Path path) throws IOException {
    try (Stream<Path> all = Files.walk(path)) {
      return all.sorted().toList();
    }
  }
}
