package io.governor.filter;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.Origin;
import io.governor.runtime.ConfSource;
import jakarta.servlet.ServletContext;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a web application's conf. */
final class WebappConf {
  static final String PROPERTY = "governor.conf";
  static final String USUAL_PLACE = "WEB-INF/governor.conf";

  private WebappConf() {}

  /** The one that the system property names, else the context parameter, else the usual one. */
  static Optional<ConfSource> find(ServletContext context) {
    return Stream.of(System.getProperty(PROPERTY), context.getInitParameter(PROPERTY))
        .filter(Objects::nonNull)
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .findFirst()
        .map(name -> named(name, context))
        .or(() -> inside(context, USUAL_PLACE));
  }

  private static ConfSource named(String name, ServletContext context) {
    String relative = name.replaceFirst("^/", "");
    return relative.startsWith("WEB-INF/")
        ? inside(context, relative).orElseGet(() -> ConfSource.file(Path.of(relative)))
        : ConfSource.file(Path.of(name).toAbsolutePath());
  }

  private static Optional<ConfSource> inside(ServletContext context, String name) {
    String unpacked = context.getRealPath("/" + name);
    if (unpacked != null && Files.exists(Path.of(unpacked))) {
      return Optional.of(ConfSource.file(Path.of(unpacked)));
    }
    try {
      URL packed = context.getResource("/" + name);
      return Optional.ofNullable(packed).map(url -> PackedConf.at(url, "the WAR"));
    } catch (MalformedURLException e) {
      throw new ConfException(new Origin(name, 0), "is not a path in the application");
    }
  }
}
