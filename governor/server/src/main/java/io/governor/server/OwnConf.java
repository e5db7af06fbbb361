package io.governor.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.governor.core.conf.ConfException;
import io.governor.core.pool.DatabaseRule;
import io.governor.runtime.Conf;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conf that an application brings for the drop-in filter.
 *
 * @param name its path within the application, or else on this machine
 */
record OwnConf(Path war, String name) {
  private static final String USUAL = "WEB-INF/governor.conf";
  private static final Pattern PARAMETER =
      Pattern.compile(
          "<param-name>\\s*governor\\.conf\\s*</param-name>\\s*<param-value>([^<]+)</param-value>");

  /** Looks for the context parameter {@code governor.conf} in web.xml, and then the usual file. */
  static @Nullable OwnConf of(Path war) {
    try (FileSystem zip = Files.isDirectory(war) ? null : FileSystems.newFileSystem(war)) {
      Path root = zip == null ? war : zip.getPath("/");
      Path descriptor = root.resolve("WEB-INF/web.xml");
      String xml = Files.exists(descriptor) ? Files.readString(descriptor, ISO_8859_1) : "";
      Matcher named = PARAMETER.matcher(xml.replaceAll("(?s)<!--.*?-->", ""));
      if (named.find()) {
        return new OwnConf(war, named.group(1).strip().replaceFirst("^/(?=WEB-INF/)", ""));
      }
      return Files.exists(root.resolve(USUAL)) ? new OwnConf(war, USUAL) : null;
    } catch (IOException | ProviderNotFoundException e) {
      throw new StartFailure(war + " is not a WAR that can be read: " + e.getMessage(), e);
    }
  }

  /** The conf as a file, with the files that it names beside it. */
  Path file() {
    if (!isPacked()) {
      return name.startsWith("WEB-INF/") ? war.resolve(name) : Path.of(name);
    }
    try (FileSystem zip = FileSystems.newFileSystem(war);
        Stream<Path> entries = Files.walk(zip.getPath("WEB-INF"))) {
      Path folder = Files.createTempDirectory("governor-conf");
      folder.toFile().deleteOnExit();
      for (Path entry : entries.filter(e -> !e.startsWith("WEB-INF/lib")).toList()) {
        Files.copy(entry, folder.resolve(entry.toString())).toFile().deleteOnExit();
      }
      return folder.resolve(name);
    } catch (IOException e) {
      throw new StartFailure("cannot unpack " + this + ": " + e.getMessage(), e);
    }
  }

  /** A database beside a conf that was unpacked for this run would be lost with the run. */
  void checkKeepsNoDataBeside(Conf conf) {
    String folder = conf.whole().folder().toString().replace('\\', '/');
    for (DatabaseRule rule : conf.policy().databases().values()) {
      if (isPacked() && rule.connection() != null && rule.connection().url().contains(folder)) {
        throw new ConfException(
            rule.bulkhead().origin(),
            "databases.%s: a conf inside a WAR has no folder to keep a database in; give its file an absolute path"
                .formatted(rule.name()));
      }
    }
  }

  @Override
  public String toString() {
    return name.startsWith("WEB-INF/") ? war + "/" + name : name + " (named in " + war + ")";
  }

  private boolean isPacked() {
    return name.startsWith("WEB-INF/") && !Files.isDirectory(war);
  }
}
