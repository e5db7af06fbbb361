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
          QueueServlet.class,
          Steps.class,
          Processor.class,
          Work.class,
          Usage.class,
          Queries.class,
          HikariPools.class);
  private static final List<Class<?>> POOL_LIBRARIES =
      List.of(HikariDataSource.class, Logger.class, Driver.class);

  private final Path folder;

  Webapp(Path folder) throws IOException {
    this.folder = folder;
    for (Class<?> type : CLASSES) {
      String name = type.getName().replace('.', '/') + ".class";
      try (InputStream code = type.getResourceAsStream("/" + name)) {
        Files.copy(code, newFile("WEB-INF/classes/" + name));
      }
    }
  }

  void addPoolLibraries() throws IOException {
    for (Class<?> type : POOL_LIBRARIES) {
      addLibrary(Project.locationOf(type));
    }
  }

  void addLibrary(Path jar) throws IOException {
    Files.copy(jar, newFile("WEB-INF/lib/" + jar.getFileName()));
  }

  private Path newFile(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }
}
