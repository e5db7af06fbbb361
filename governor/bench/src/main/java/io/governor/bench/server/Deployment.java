package io.governor.bench.server;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import io.governor.bench.app.HikariPools;
import io.governor.bench.app.Queries;
import io.governor.bench.peers.JettyPeer;
import io.governor.bench.peers.TomcatPeer;
import io.governor.bench.server.Contender.Form;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TomcatBase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.postgresql.Driver;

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
    } else if (contender.form == Form.FILTER && !contender.isAsItComes()) {
      bulkhead = "db";
      lines.add("bulkheads.db.max = " + setup.pool());
      lines.add("overload-status = " + (contender == Contender.FILTER ? 429 : 503));
    }
    if (contender.takesRules()) {
      lines.add(rules.apply(bulkhead));
    }
    lines.addAll(setup.confLines());
    Files.move(
        Files.write(folder.resolve("next"), lines), confFile, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Lays the server's files out, and returns the command that starts it. */
  ProcessBuilder install() throws IOException {
    ProcessBuilder command =
        switch (contender.kind) {
          case TOMCAT -> embeddedTomcat();
          case JETTY -> jetty();
          case LAUNCHER -> launcher();
          case BOOT -> boot(boot4ClassPath(), setup.jpa());
          case BOOT_3 -> boot(boot3ClassPath(), /* jpa= */ false);
          case OWN_TOMCAT_9 -> ownTomcat("9.0.117");
          case OWN_TOMCAT_10 -> ownTomcat("10.1.59");
          case OWN_TOMCAT_11 -> ownTomcat("11.0.24");
        };
    // A load generator that falls behind would send requests whose time is already up.
    command.command().add(0, "nice");
    return command;
  }

  private ProcessBuilder embeddedTomcat() {
    layOutWebapp(webappFolder);
    if (contender.form == Form.FILTER) {
      Webapp.addLibrary(webappFolder, Project.filterJar());
    }
    return java(
        "-cp", bench(), TomcatPeer.class.getName(), contender, port, setup.pool(), webappFolder);
  }

  private ProcessBuilder jetty() {
    // The filter's jar comes first, since the bench has some of the same classes.
    String filter = contender.form == Form.FILTER ? Project.filterJar() + File.pathSeparator : "";
    return java("-cp", filter + bench(), JettyPeer.class.getName(), contender, port, setup.pool());
  }

  private ProcessBuilder launcher() {
    layOutWebapp(webappFolder);
    return java("-jar", Project.launcherJar(), "run", confFile);
  }

  private ProcessBuilder boot(String classPath, boolean jpa) {
    return java(
        "-cp",
        classPath,
        // By name, because Spring is not on this JVM's class path.
        jpa ? "io.governor.bench.jpa.JpaShop" : "io.governor.bench.boot.BootShop",
        "--server.address=127.0.0.1",
        "--server.port=" + port);
  }

  /** Only the address, the port and the pool differ from the distribution's configuration. */
  private ProcessBuilder ownTomcat(String version) {
    var tomcat = new TomcatBase(version, folder);
    tomcat.useDefaultConnectorOn(port);
    tomcat.copy(Project.locationOf(Driver.class), "lib/postgresql.jar");
    tomcat.copy(Project.locationOf(org.h2.Driver.class), "lib/h2.jar");
    tomcat.install(this::layOutWebapp, "webapps/ROOT");
    Database database = setup.database();
    tomcat.write(
        "webapps/ROOT/META-INF/context.xml",
        """
        <Context>
          <Resource name="jdbc/main" type="javax.sql.DataSource" url="%s" username="%s"
                    driverClassName="%s" maxTotal="%d" maxIdle="%4$d"/>
        </Context>
        """
            .formatted(
                escapeXml10(database.url()), database.user(), database.driver(), setup.pool()));
    if (contender.form == Form.IN_SERVER) {
      tomcat.addListener();
    } else if (contender.form == Form.FILTER) {
      Webapp.addLibrary(
          folder.resolve("webapps/ROOT"),
          tomcat.isJavax() ? Project.javaxFilterJar() : Project.filterJar());
    }
    return tomcat.command(jvmOptions());
  }

  private void layOutWebapp(Path root) {
    Webapp.layOut(root, setup.ownPool(), contender.isGovernor());
  }

  private ProcessBuilder java(Object... arguments) {
    var command = new ArrayList<>(List.of(JavaProcess.JAVA));
    command.addAll(jvmOptions());
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  private static Path bench() {
    return Project.built("governor/bench/target/bench.jar");
  }

  private String boot4ClassPath() throws IOException {
    return bench() + File.pathSeparator + bootLibraries("governor/bench/target/boot-lib");
  }

  /** It leaves out the bench's own libraries, among which is a later Tomcat. */
  private String boot3ClassPath() throws IOException {
    return String.join(
        File.pathSeparator,
        Project.built("governor/bench/target/classes").toString(),
        Project.locationOf(Driver.class).toString(),
        bootLibraries("governor/dev/hosts/boot3/target/dependency"));
  }

  /** Spring Boot without security and metrics, and with the starter only if it is governed. */
  private String bootLibraries(String builtFolder) throws IOException {
    String unwanted =
        ".*(security|actuator%s).*".formatted(contender.isGovernor() ? "" : "|governor-");
    try (Stream<Path> jars = Files.list(Project.built(builtFolder))) {
      return jars.filter(jar -> !jar.getFileName().toString().matches(unwanted))
          .map(Path::toString)
          .sorted()
          .collect(joining(File.pathSeparator));
    }
  }

  private List<String> jvmOptions() {
    return Stream.of(List.of("-Xmx512m"), properties(), setup.jvmOptions())
        .flatMap(List::stream)
        .toList();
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
    if (contender.isGovernor() && contender.kind != Contender.Kind.LAUNCHER) {
      properties.add("governor.conf=" + confFile);
    }
    return properties.stream().map(property -> "-D" + property).toList();
  }
}
