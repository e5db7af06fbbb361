package io.governor.bench.server;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.bench.app.HikariPools;
import io.governor.bench.app.Processor;
import io.governor.bench.app.Queries;
import io.governor.bench.app.QueueServlet;
import io.governor.bench.app.ShopServlet;
import io.governor.bench.app.Steps;
import io.governor.bench.app.Usage;
import io.governor.bench.app.Work;
import io.governor.testing.Project;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.postgresql.Driver;
import org.slf4j.Logger;

/** Lays the application out as an unpacked WAR. */
final class Webapp {
  private static final List<Class<?>> CLASSES =
      List.of(
          ShopServlet.class,
          Steps.class,
          Processor.class,
          Work.class,
          Usage.class,
          Queries.class,
          HikariPools.class);
  private static final List<Class<?>> POOL_LIBRARIES =
      List.of(HikariDataSource.class, Logger.class, Driver.class);

  private Webapp() {}

  /** With a pool of its own, it needs that pool's libraries. Its queue needs Governor. */
  static void layOut(Path folder, boolean ownPool, boolean governed) {
    CLASSES.forEach(type -> addClass(folder, type));
    if (governed) {
      addClass(folder, QueueServlet.class);
    }
    if (ownPool) {
      POOL_LIBRARIES.forEach(type -> addLibrary(folder, Project.locationOf(type)));
    }
  }

  static void addLibrary(Path folder, Path jar) {
    try {
      Files.copy(jar, newFile(folder, "WEB-INF/lib/" + jar.getFileName()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void addClass(Path folder, Class<?> type) {
    String name = type.getName().replace('.', '/') + ".class";
    try (InputStream code = type.getResourceAsStream("/" + name)) {
      Files.copy(code, newFile(folder, "WEB-INF/classes/" + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path newFile(Path folder, String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }
}
