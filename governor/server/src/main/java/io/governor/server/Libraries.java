package io.governor.server;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The {@code --lib} option: jars that the pools and every application can see. */
final class Libraries {
  @Option(
      names = "--lib",
      paramLabel = "JAR_OR_DIR",
      description = "A jar, or a folder of jars, such as a JDBC driver. May be repeated.")
  private List<Path> paths = List.of();

  /**
   * Opens the jars, and returns the loader that applications share. Their JDBC drivers take the
   * place of bundled ones, and HikariCP finds their classes through this thread's context.
   */
  URLClassLoader load() {
    try {
      List<Driver> bundled = DriverManager.drivers().toList();
      var shared = new URLClassLoader("lib", jars(), new ContainerView());
      for (Driver driver : ServiceLoader.load(Driver.class, shared)) {
        DriverManager.registerDriver(visibleToPools(driver));
        for (Driver replaced : bundled) {
          if (replaced.getClass().getName().equals(driver.getClass().getName())) {
            DriverManager.deregisterDriver(replaced);
          }
        }
      }
      Thread.currentThread()
          .setContextClassLoader(
              new ClassLoader("launcher-and-lib", Libraries.class.getClassLoader()) {
                @Override
                protected Class<?> findClass(String name) throws ClassNotFoundException {
                  return shared.loadClass(name);
                }
              });
      return shared;
    } catch (IOException | SQLException | ServiceConfigurationError | LinkageError e) {
      throw new StartFailure("--lib: " + e.getMessage(), e);
    }
  }

  private URL[] jars() throws IOException {
    var jars = new ArrayList<URL>();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new IOException(path + " does not exist");
      }
      try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
        for (Path jar :
            files.filter(f -> f.equals(path) || f.toString().endsWith(".jar")).sorted().toList()) {
          jars.add(jar.toUri().toURL());
        }
      }
    }
    return jars.toArray(URL[]::new);
  }

  /** DriverManager hands a caller only those drivers whose class the caller's loader can see. */
  private static Driver visibleToPools(Driver driver) {
    return (Driver)
        Proxy.newProxyInstance(
            Libraries.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (proxy, method, arguments) ->
                MethodHandles.publicLookup()
                    .unreflect(method)
                    .bindTo(driver)
                    .invokeWithArguments(arguments));
  }
}
