package io.governor.bench.server;

import static java.util.stream.Collectors.joining;

import io.governor.bench.app.HikariPools;
import io.governor.bench.app.Queries;
import io.governor.bench.peers.JettyPeer;
import io.governor.bench.peers.TomcatPeer;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One contender's files and command line. */
final class Deployment {
  private static final String CLIENTS =
      "clients { trusted-proxies = [\"127.0.0.1\"], account = \"header:X-User\" }";

  final int port = Ports.free();
  final int adminPort = Ports.free();

  private final Contender contender;
  private final Setup setup;
  private final Path folder;
  private final Path webappFolder;
  private final Path confFile;

  Deployment(Contender contender, Setup setup, Path folder) throws IOException {
    this.contender = contender;
    this.setup = setup;
    this.folder = folder;
    webappFolder = folder.resolve("shop");
    confFile = folder.resolve("governor.conf");
    var webapp = new Webapp(webappFolder);
    if (setup.ownPool()) {
      webapp.addPoolLibraries();
    }
    if (contender.kind == Contender.Kind.FILTER) {
      webapp.addLibrary(Project.filterJar());
    }
    if (contender.isGovernor()) {
      writeConf(setup.rules());
    }
  }

  /** Replaces the conf in one step, so that a running server never reads half of it. */
  void writeConf(UnaryOperator<String> rules) throws IOException {
    var lines = new ArrayList<>(List.of("admin.port = " + adminPort, CLIENTS));
    String bulkhead = "main";
    if (contender.kind == Contender.Kind.LAUNCHER) {
      lines.add("server { port = " + port + ", address = \"127.0.0.1\" }");
      lines.add("apps = [{ path = \"/\", war = shop }]");
      if (!setup.ownPool()) {
        lines.add(
            "databases.main { url = \"%s\", user = %s, jndi = \"jdbc/main\", pool = %s }"
                .formatted(setup.database().url(), setup.database().user(), setup.pool()));
      }
    } else if (contender.kind == Contender.Kind.FILTER) {
      bulkhead = "db";
      lines.add("bulkheads.db.max = " + setup.pool());
      lines.add("overload-status = " + (contender == Contender.FILTER ? 429 : 503));
    }
    if (contender != Contender.GOVERNOR_LEARNED) {
      lines.add(rules.apply(bulkhead));
    }
    Files.move(
        Files.write(folder.resolve("next"), lines), confFile, StandardCopyOption.ATOMIC_MOVE);
  }

  List<String> command() throws IOException {
    var arguments = new ArrayList<>(setup.nice() ? List.of("nice") : List.<String>of());
    arguments.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    arguments.add("-Xmx512m");
    arguments.addAll(properties());
    arguments.addAll(setup.jvmOptions());
    String bench = Project.built("governor/bench/target/bench.jar").toString();
    String pool = Integer.toString(setup.pool());
    arguments.addAll(
        switch (contender.kind) {
          case TOMCAT, FILTER ->
              List.of(
                  "-cp",
                  bench,
                  TomcatPeer.class.getName(),
                  contender.toString(),
                  Integer.toString(port),
                  pool,
                  webappFolder.toString());
          case JETTY ->
              List.of("-cp", bench, JettyPeer.class.getName(), Integer.toString(port), pool);
          case LAUNCHER ->
              List.of("-jar", Project.launcherJar().toString(), "run", confFile.toString());
          case BOOT, STARTER ->
              List.of(
                  "-cp",
                  bench + File.pathSeparator + bootLibraries(),
                  // By name, because Spring is not on this JVM's class path.
                  setup.jpa() ? "io.governor.bench.jpa.JpaShop" : "io.governor.bench.boot.BootShop",
                  "--server.address=127.0.0.1",
                  "--server.port=" + port);
        });
    return arguments;
  }

  /** Spring Boot's class path, which holds the starter only for a server that is governed. */
  private String bootLibraries() throws IOException {
    try (Stream<Path> jars = Files.list(Project.built("governor/bench/target/boot-lib"))) {
      return jars.filter(
              jar ->
                  contender.isGovernor() || !jar.getFileName().toString().startsWith("governor-"))
          .map(Path::toString)
          .sorted()
          .collect(joining(File.pathSeparator));
    }
  }

  private List<String> properties() {
    Database database = setup.database();
    var properties =
        new ArrayList<>(
            List.of(
                Queries.SLEEP_SQL + "=" + database.sleepSql(),
                Queries.OWN_POOL + "=" + setup.ownPool(),
                HikariPools.PREFIX + "jdbcUrl=" + database.url(),
                HikariPools.PREFIX + "username=" + database.user(),
                HikariPools.PREFIX + "driverClassName=" + database.driver(),
                HikariPools.PREFIX + "maximumPoolSize=" + setup.pool(),
                "java.io.tmpdir=" + folder,
                // Sentinel writes its logs below the home folder.
                "user.home=" + folder));
    if (contender.kind == Contender.Kind.FILTER || contender.kind == Contender.Kind.STARTER) {
      properties.add("governor.conf=" + confFile);
    }
    return properties.stream().map(property -> "-D" + property).toList();
  }
}
