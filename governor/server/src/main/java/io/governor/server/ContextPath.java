package io.governor.server;

import io.governor.core.policy.Route;
import io.governor.core.route.Match;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --path} option: where a WAR that is given in place of a conf is served. */
final class ContextPath {
  @Option(
      names = "--path",
      paramLabel = "PATH",
      description = "The context path of a WAR, such as /shop. By default it is /.")
  private @Nullable String path;

  Launch applyTo(Launch launch) {
    if (path == null) {
      if (launch.isApp()) {
        checkRoutesAreMeantForTheRoot(launch);
      }
      return launch;
    }
    if (!launch.isApp()) {
      throw new StartFailure("--path is for a WAR; in a conf, each of apps has its path", null);
    }
    try {
      return launch.with(App.at(path, launch.apps().get(0).war()));
    } catch (IllegalArgumentException e) {
      throw new StartFailure("--path: " + e.getMessage(), e);
    }
  }

  /** Tomcat serves shop.war at /shop, and a conf that was written for that would match nothing. */
  private static void checkRoutesAreMeantForTheRoot(Launch launch) {
    Path war = launch.apps().get(0).war();
    List<Match> matches = launch.conf().policy().routes().stream().map(Route::match).toList();
    String file = String.valueOf(war.getFileName()).replaceFirst("(?i)(##.*|\\.war)$", "");
    for (String name : List.of(file, Launch.nameOf(war))) {
      String onTomcat = "/" + name.replace('#', '/');
      Pattern under = Pattern.compile("(^|[\\s^])" + Pattern.quote(onTomcat) + "([/?]|$)");
      if (matches.stream().allMatch(match -> match.reaches(onTomcat))
          && matches.stream().anyMatch(match -> under.matcher(match.toString()).find())) {
        throw new StartFailure(
            "The routes of %s lie under %2$s, where Tomcat would serve it, but the launcher serves a WAR at /. Give --path %2$s, or --path / if the routes are meant for that."
                .formatted(war, onTomcat),
            null);
      }
    }
  }
}
