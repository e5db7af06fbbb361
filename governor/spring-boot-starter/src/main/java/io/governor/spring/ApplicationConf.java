package io.governor.spring;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Overrides;
import io.governor.core.conf.Setting;
import io.governor.filter.PackedConf;
import io.governor.runtime.ConfSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ResourceUtils;

/** Finds a Spring application's conf. */
final class ApplicationConf {
  static final String HIKARI = "com.zaxxer.hikari.HikariDataSource";

  private static final String NAME = "governor.conf";
  private static final String ON_CLASS_PATH = ResourceUtils.CLASSPATH_URL_PREFIX + NAME;

  private ApplicationConf() {}

  /** The conf's file, under the application's {@code governor.*} properties as they are now. */
  static ConfSource find(ApplicationContext context) {
    ConfSource file = findFile(context);
    Overrides.Value properties = ConfProperties.in(context.getEnvironment());
    boolean hasHikari = ClassUtils.isPresent(HIKARI, context.getClassLoader());
    return new ConfSource(
        file.file(),
        file.reader()
            .andThen(whole -> Overrides.apply(whole, properties))
            .andThen(whole -> hasHikari ? whole : withNoDatabase(whole)));
  }

  private static Setting withNoDatabase(Setting whole) {
    whole
        .flattened()
        .forEach(
            (key, setting) -> {
              if (key.matches("databases\\.[^.]+\\.url")) {
                throw setting.mistake(
                    "Governor's pools need com.zaxxer:HikariCP: add it to the application");
              }
            });
    return whole;
  }

  /** The one that the property names, else the working directory's, else the class path's. */
  private static ConfSource findFile(ApplicationContext context) {
    String named = context.getEnvironment().getProperty(NAME, "").strip();
    if (!named.isEmpty()) {
      return at(named, context);
    }
    if (Files.exists(Path.of(NAME))) {
      return at(NAME, context);
    }
    return context.getResource(ON_CLASS_PATH).exists()
        ? at(ON_CLASS_PATH, context)
        : ConfSource.text("", Path.of("the default conf"));
  }

  private static ConfSource at(String place, ApplicationContext context) {
    if (!place.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX)
        && !place.startsWith(ResourceUtils.FILE_URL_PREFIX)) {
      return ConfSource.file(Path.of(place).toAbsolutePath());
    }
    Resource resource = context.getResource(place);
    try {
      return resource.isFile()
          ? ConfSource.file(resource.getFile().toPath().toAbsolutePath())
          : PackedConf.at(resource.getURL(), "the jar");
    } catch (IOException e) {
      throw new ConfException(new Origin(place, 0), "does not exist");
    }
  }
}
