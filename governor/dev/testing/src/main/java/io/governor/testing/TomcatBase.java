package io.governor.testing;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;

/** A base folder for Tomcat's own distribution, which starts out with that one's configuration. */
public class TomcatBase {
  public static final String LISTENER =
      "<Listener className=\"io.governor.tomcat.GovernorLifecycleListener\"/>";

  private static final String UNPACKED = "governor/dev/acceptance/target/";

  private final String version;
  private final Path home;
  private final Path base;

  /** The build unpacks one version, and the others with {@code -Pmatrix}. */
  public TomcatBase(String version, Path base) {
    this.version = version;
    this.base = base;
    home = Project.built(UNPACKED + "distributions/apache-tomcat-" + version);
    for (String file :
        List.of(
            "catalina.properties", "context.xml", "logging.properties", "web.xml", "server.xml")) {
      copy(home.resolve("conf/" + file), "conf/" + file);
    }
    write("temp/.keep", "");
    write("conf/tomcat-users.xml", "<tomcat-users/>");
    editServerXml("<Server port=\"8005\"", "<Server port=\"-1\"");
  }

  /** The listener's jar for a version of Tomcat. */
  public static Path jarFor(String version) {
    return Project.built(
        "governor/listener/target/governor-tomcat%s-all.jar"
            .formatted(version.replaceFirst("\\..*", "")));
  }

  /**
   * Lays out a {@code jakarta} application, and has Tomcat's tool make a {@code javax} one of it.
   */
  public static void writeAsJavax(Consumer<Path> layOut, Path folder, Path scratch) {
    layOut.accept(scratch);
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ChildProcess.run(
        List.of(
            JavaProcess.JAVA,
            "-cp",
            Project.built(UNPACKED + "stock/apache-tomcat-11.0.24/lib") + "/*",
            "org.apache.tomcat.jakartaee.MigrationCLI",
            "-profile=JEE8",
            scratch.toString(),
            folder.toString()));
  }

  public final Path home() {
    return home;
  }

  public final boolean isJavax() {
    return version.startsWith("9.");
  }

  /** Installs Governor as the docs say. */
  public final void addListener() {
    copy(jarFor(version), "lib/governor.jar");
    editServerXml("<GlobalNamingResources>", LISTENER + "$0");
  }

  /** Moves the connector that Tomcat comes with to a port of the loopback address. */
  public final void useDefaultConnectorOn(int port) {
    editServerXml("port=\"8080\"", "address='127.0.0.1' port='%d'".formatted(port));
  }

  public final void editServerXml(String regex, String replacement) {
    try {
      write(
          "conf/server.xml",
          Files.readString(base.resolve("conf/server.xml")).replaceFirst(regex, replacement));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Lays a {@code jakarta} application out in a folder of the base, such as {@code webapps/ROOT}.
   */
  public final void install(Consumer<Path> layOut, String folder) {
    if (isJavax()) {
      writeAsJavax(layOut, base.resolve(folder), base.resolve("jakarta/" + folder));
    } else {
      layOut.accept(base.resolve(folder));
    }
  }

  public final void copy(Path from, String name) {
    try {
      Files.createDirectories(base.resolve(name).getParent());
      Files.copy(from, base.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public final void write(String name, String text) {
    try {
      Files.createDirectories(base.resolve(name).getParent());
      Files.writeString(base.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs {@code catalina.sh}, which ends by becoming the JVM, so the process is Tomcat's. */
  public final ProcessBuilder command(List<String> jvmOptions) {
    // The script splits its options at spaces, and runs them through the shell again.
    write("jvm-options", jvmOptions.stream().map(TomcatBase::quoted).collect(joining("\n")));
    var command = new ProcessBuilder("sh", home.resolve("bin/catalina.sh").toString(), "run");
    command.environment().put("CATALINA_BASE", base.toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("CATALINA_OPTS", "@jvm-options");
    return command.directory(base.toFile());
  }

  private static String quoted(String option) {
    return '"' + option.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
