package io.governor.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.runtime.ConfSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code apps}.
 *
 * @param path the context path; empty for the root
 * @param war a WAR file, or an unpacked folder
 */
record App(String path, Path war, Map<String, String> parameters, boolean ignoresOwnConf) {
  private static final String OWN_CONF = "WEB-INF/governor.conf";
  private static final int LARGEST_OWN_CONF = 16 << 20;

  private enum OwnConf {
    IGNORE
  }

  static App atRoot(Path war) {
    return new App("", war.toAbsolutePath().normalize(), Map.of(), false);
  }

  static List<App> read(List<Setting> entries) {
    var apps = new LinkedHashMap<String, App>();
    for (Setting entry : entries) {
      App app = read(entry.block("path", "war", "parameters", "own-conf"));
      if (apps.put(app.path(), app) != null) {
        throw entry.mistake("another app has the path \"" + app.path() + "/\"");
      }
    }
    return List.copyOf(apps.values());
  }

  private static App read(Block block) {
    Setting war = block.require("war");
    if (!Files.exists(war.path())) {
      throw war.mistake(war.path() + " does not exist");
    }
    var parameters = new LinkedHashMap<String, String>();
    block
        .section("parameters")
        .flattened()
        .forEach((name, value) -> parameters.put(name, value.text()));
    return new App(
        block.find("path").map(path -> path.parse(App::contextPath)).orElse(""),
        war.path(),
        parameters,
        block.find("own-conf").map(own -> own.choice(OwnConf.class)).isPresent());
  }

  /** The conf that the application brings for the drop-in filter, if it has one. */
  @Nullable ConfSource ownConf() {
    if (Files.isDirectory(war)) {
      return Files.exists(war.resolve(OWN_CONF)) ? ConfSource.file(war.resolve(OWN_CONF)) : null;
    }
    try (var zip = new ZipFile(war.toFile())) {
      ZipEntry entry = zip.getEntry(OWN_CONF);
      if (entry == null) {
        return null;
      }
      try (InputStream in = zip.getInputStream(entry)) {
        return ConfSource.text(
            new String(in.readNBytes(LARGEST_OWN_CONF), UTF_8), war.resolve(OWN_CONF));
      }
    } catch (IOException e) {
      throw new StartFailure(war + " is not a WAR that can be read: " + e.getMessage(), e);
    }
  }

  private static String contextPath(String text) {
    if (!text.matches("/|(/[^/;?#*\\s]+)+/?") || text.matches(".*/\\.\\.?(/.*)?")) {
      throw new IllegalArgumentException(
          "expected a path such as \"/\" or \"/shop\", found " + text);
    }
    return text.replaceFirst("/$", "");
  }
}
