package io.governor.acceptance;

import io.governor.testing.ChildProcess;
import io.governor.testing.JavaProcess;
import io.governor.testing.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.tomcat.jakartaee.EESpecProfiles;
import org.apache.tomcat.jakartaee.Migration;

/** Tomcat's own distribution, with a base folder in which Governor is installed as the docs say. */
public final class OwnTomcat {
  public static final String LISTENER =
      "<Listener className=\"io.governor.tomcat.GovernorLifecycleListener\"/>";

  private final String version;
  private final Path home;
  private final Path base;

  public OwnTomcat(String version, Path base) {
    this.version = version;
    this.base = base;
    home = Project.built("governor/dev/acceptance/target/distributions/apache-tomcat-" + version);
    for (String file :
        List.of(
            "catalina.properties", "context.xml", "logging.properties", "web.xml", "server.xml")) {
      copy(home.resolve("conf/" + file), "conf/" + file);
    }
    copy(jarFor(version), "lib/governor.jar");
    copy(Project.locationOf(org.h2.Driver.class), "lib/h2.jar");
    write("temp/.keep", "");
    write("conf/tomcat-users.xml", "<tomcat-users/>");
    editServerXml("<GlobalNamingResources>", LISTENER + "$0");
    editServerXml("<Server port=\"8005\"", "<Server port=\"-1\"");
  }

  public static Path jarFor(String version) {
    return Project.built(
        "governor/listener/target/governor-tomcat%s-all.jar"
            .formatted(version.replaceFirst("\\..*", "")));
  }

  public static String connector(int port, String attributes, String... children) {
    return "<Connector address='127.0.0.1' port='%d' %s>%s</Connector>"
        .formatted(port, attributes, String.join("", children));
  }

  /** An HTTPS connector with the {@code cert.pem} and {@code key.pem} of the base folder. */
  public static String tlsConnector(int port, String attributes) {
    return connector(
        port,
        "SSLEnabled='true' scheme='https' secure='true' " + attributes,
        http2(),
        "<SSLHostConfig><Certificate certificateFile='cert.pem' certificateKeyFile='key.pem'/></SSLHostConfig>");
  }

  public static String http2() {
    return "<UpgradeProtocol className='org.apache.coyote.http2.Http2Protocol'/>";
  }

  /** Writes a {@code jakarta} application as a {@code javax} one. */
  public static void writeAsJavax(Webapp app, Path folder, Path scratch) throws IOException {
    var migration = new Migration();
    migration.setEESpecProfile(EESpecProfiles.JEE8);
    migration.setSource(app.writeFolder(scratch).toFile());
    migration.setDestination(Files.createDirectories(folder).toFile());
    migration.execute();
  }

  public Path home() {
    return home;
  }

  /** Puts these elements in the place of the one connector that Tomcat comes with. */
  public void useConnectors(String... elements) {
    editServerXml("<Connector port=\"8080\" protocol[^>]*>", String.join("\n", elements));
  }

  public void editServerXml(String regex, String replacement) {
    try {
      write(
          "conf/server.xml",
          Files.readString(base.resolve("conf/server.xml")).replaceFirst(regex, replacement));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lays an application out in a folder of the base, such as {@code webapps/ROOT}. */
  public void install(Webapp app, String folder) throws IOException {
    if (version.startsWith("9.")) {
      writeAsJavax(app, base.resolve(folder), base.resolve("jakarta/" + folder));
    } else {
      app.writeFolder(base.resolve(folder));
    }
  }

  public void copy(Path from, String name) {
    try {
      Files.createDirectories(base.resolve(name).getParent());
      Files.copy(from, base.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void write(String name, String text) {
    try {
      Files.createDirectories(base.resolve(name).getParent());
      Files.writeString(base.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The script ends by becoming the JVM, so the process is Tomcat's. */
  public ChildProcess start() {
    var command = new ProcessBuilder("sh", home.resolve("bin/catalina.sh").toString(), "run");
    command.environment().put("CATALINA_BASE", base.toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command
        .environment()
        .put(
            "CATALINA_OPTS",
            "-Xmx256m -XX:SoftRefLRUPolicyMSPerMB=0 " + String.join(" ", JavaProcess.QUICK_START));
    return new ChildProcess(command.directory(base.toFile()));
  }
}
