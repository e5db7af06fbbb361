package io.governor.server;

import io.governor.core.conf.Sources;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the command line's argument stands for: a conf, and the applications to serve under it. */
public record Launch(ConfSource source, Conf conf, List<App> apps) {
  /** Reads a conf file, or takes a web application with its own conf, if it has one. */
  public static Launch of(Path target) {
    boolean isApp =
        Files.isDirectory(target) || target.toString().toLowerCase(Locale.ROOT).endsWith(".war");
    return isApp ? ofApp(target) : ofConf(target);
  }

  private static Launch ofApp(Path war) {
    if (!Files.exists(war)) {
      throw new StartFailure(war + " does not exist", null);
    }
    App app = App.atRoot(war);
    OwnConf own = OwnConf.of(app.war());
    ConfSource source =
        own != null
            ? ConfSource.file(own.file())
            : ConfSource.text("", Path.of("the default conf"));
    Conf conf = read(source);
    if (own != null) {
      own.checkKeepsNoDataBeside(conf);
    }
    return new Launch(source, conf, List.of(app));
  }

  private static Launch ofConf(Path file) {
    ConfSource source = ConfSource.file(file);
    Conf conf = read(source);
    List<App> apps = App.read(conf.top().list("apps"));
    for (App app : apps) {
      OwnConf own = OwnConf.of(app.war());
      if (own != null && !app.ignoresOwnConf()) {
        throw new StartFailure(
            "There are two confs, %s and %s, and only one can govern. Move the second's rules into the first, and set own-conf = ignore on that app."
                .formatted(file, own),
            null);
      }
    }
    return new Launch(source, conf, apps);
  }

  private static Conf read(ConfSource source) {
    return Conf.read(source.reader().apply(new Sources(source.file())), Map.of(), false);
  }
}
