package io.governor.server;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One entry of {@code apps}.
 *
 * @param path the context path; empty for the root
 * @param war a WAR file, or an unpacked folder
 */
record App(String path, Path war, Map<String, String> parameters, boolean ignoresOwnConf) {
  private enum OwnConfUse {
    IGNORE
  }

  static App at(String path, Path war) {
    return new App(contextPath(path), war.toAbsolutePath().normalize(), Map.of(), false);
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
        block.find("own-conf").map(own -> own.choice(OwnConfUse.class)).isPresent());
  }

  private static String contextPath(String text) {
    if (!text.matches("/|(/[^/;?#*\\s]+)+/?") || text.matches(".*/\\.\\.?(/.*)?")) {
      throw new IllegalArgumentException(
          "expected a path such as \"/\" or \"/shop\", found " + text);
    }
    return text.replaceFirst("/$", "");
  }
}
