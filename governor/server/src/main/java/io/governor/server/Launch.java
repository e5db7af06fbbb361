package io.governor.server;

import io.governor.admin.AdminSettings;
import io.governor.core.conf.ConfException;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import io.governor.tomcat.GovernedConnector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the command line's argument stands for: a conf, and the applications to serve under it.
 *
 * @param isApp whether the argument is the application, so that the conf's list of them is not read
 */
record Launch(ConfSource source, Conf conf, List<App> apps, boolean isApp) {
  /** Reads a conf file, or takes a web application with its own conf, if it has one. */
  static Launch of(Path target) {
    return of(target, Map.of());
  }

  /** The same, given the sizes of pools that the application brings. */
  static Launch of(Path target, Map<String, Integer> ownPools) {
    boolean isApp =
        Files.isDirectory(target) || target.toString().toLowerCase(Locale.ROOT).endsWith(".war");
    return isApp ? ofApp(target, ownPools) : ofConf(target, ownPools);
  }

  /** A file's name without its extension and version, which stays the same across releases. */
  static String nameOf(Path target) {
    String file = String.valueOf(target.toAbsolutePath().normalize().getFileName());
    return file.replaceFirst("(?i)(?<=.)(##.*|-\\d+\\.\\d.*|\\.(war|conf))$", "");
  }

  /** The name of the conf or the WAR, whichever was given. */
  String name() {
    return nameOf(isApp ? apps.get(0).war() : source.file());
  }

  Launch with(App only) {
    return new Launch(source, conf, List.of(only), isApp);
  }

  /** Throws unless the launcher could start on this conf, as far as reading it can tell. */
  void check(Conf edited) {
    var connector = new GovernedConnector();
    Listener.read(edited).applyTo(connector);
    AdminSettings admin = edited.admin().orDefaultPort();
    if (admin.port() > 0 && admin.port() == connector.getPort()) {
      throw new ConfException(
          admin.origin(), "port " + admin.port() + " is both server.port and admin.port");
    }
    Container.read(edited);
    if (!isApp) {
      appsOf(edited, source.file());
    }
  }

  private static Launch ofApp(Path war, Map<String, Integer> ownPools) {
    if (!Files.exists(war)) {
      throw new StartFailure(war + " does not exist", null);
    }
    App app = App.at("/", war);
    OwnConf own = OwnConf.of(app.war());
    ConfSource source =
        own != null
            ? ConfSource.file(own.file())
            : ConfSource.text("", Path.of("the default conf"));
    Conf conf = Conf.read(source, ownPools);
    if (own != null) {
      own.checkKeepsNoDataBeside(conf);
    }
    return new Launch(source, conf, List.of(app), true);
  }

  private static Launch ofConf(Path file, Map<String, Integer> ownPools) {
    ConfSource source = ConfSource.file(file);
    Conf conf = Conf.read(source, ownPools);
    return new Launch(source, conf, appsOf(conf, file), false);
  }

  private static List<App> appsOf(Conf conf, Path file) {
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
    return apps;
  }
}
