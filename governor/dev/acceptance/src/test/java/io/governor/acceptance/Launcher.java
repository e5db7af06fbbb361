package io.governor.acceptance;

import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A running {@code governor.jar}, on free ports and in a folder of its own. */
public final class Launcher implements RunningServer {
  private final TempFolder folder = new TempFolder("launcher");
  private final Http http = new Http(Ports.free());
  private final Http admin = new Http(Ports.free());
  private Path directory = folder.path();
  private String apps = "";
  private JavaProcess process;

  /** Serves the probe application at the root, under this conf. */
  public static Launcher serving(String conf) {
    return new Launcher().app("/", Webapp.probe()).start(conf);
  }

  /** Runs a command to its end. */
  public static JavaProcess command(String... arguments) {
    JavaProcess process = java(Path.of("").toAbsolutePath(), List.of(), arguments);
    process.awaitExit();
    return process;
  }

  /** Adds an application to the conf, as an unpacked folder. */
  public Launcher app(String path, Webapp app) {
    return app(path, app.writeFolder(file("app" + path.replace('/', '-'))));
  }

  public Launcher app(String path, Path war) {
    apps += "apps += { path = \"%s\", war = \"%s\" }, ".formatted(path, war);
    return this;
  }

  /** Sets the working directory, which is otherwise the conf's folder. */
  public Launcher in(Path workingDirectory) {
    directory = workingDirectory;
    return this;
  }

  /** Starts with these options of {@code run}, and waits until it serves. */
  public Launcher start(String conf, String... options) {
    try {
      begin(conf, List.of(), options).awaitOutput("Serving ");
      return this;
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  /** Starts, and does not wait. */
  public JavaProcess begin(String conf, List<String> javaOptions, String... options) {
    save(conf);
    var arguments = new ArrayList<>(List.of(options));
    arguments.add(confFile().toString());
    return run(javaOptions, arguments.toArray(String[]::new));
  }

  /** Starts {@code run} with just these arguments, and does not wait. */
  public JavaProcess run(List<String> javaOptions, String... arguments) {
    // A launcher that is killed leaves temporary files, and some applications write to the home.
    var all = new ArrayList<>(javaOptions);
    all.addAll(List.of("-Djava.io.tmpdir=" + folder.path(), "-Duser.home=" + folder.path()));
    process =
        java(
            directory,
            all,
            Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new));
    return process;
  }

  /** Writes the conf. Ports and apps go on a last line, so that line numbers stay as given. */
  @Override
  public void save(String conf) {
    write(
        "governor.conf",
        "%s\n%sserver.port = %d, admin.port = %d\n"
            .formatted(conf, apps, http.port(), admin.port()));
  }

  /** Writes a file beside the conf. */
  public Path write(String name, String text) {
    try {
      Files.createDirectories(file(name).getParent());
      return Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Path file(String name) {
    return folder.path().resolve(name);
  }

  public Path confFile() {
    return file("governor.conf");
  }

  @Override
  public Http http() {
    return http;
  }

  public Http admin() {
    return admin;
  }

  public JavaProcess process() {
    return process;
  }

  @Override
  public double metric(String name, String... labels) {
    return admin.metric(name, labels);
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    folder.close();
  }

  private static JavaProcess java(Path directory, List<String> javaOptions, String... arguments) {
    var all = new ArrayList<>(JavaProcess.QUICK_START);
    all.addAll(javaOptions);
    all.addAll(List.of("-jar", Project.launcherJar().toString()));
    all.addAll(List.of(arguments));
    return JavaProcess.start(directory, Map.of(), all);
  }
}
