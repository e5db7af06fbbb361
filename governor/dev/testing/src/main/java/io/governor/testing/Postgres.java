package io.governor.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A new PostgreSQL cluster that trusts the user {@code postgres}. Commits are flushed to disk. */
public final class Postgres extends LocalServer {
  private static final String NOBODY = "65534";

  private final boolean asRoot = System.getProperty("user.name").equals("root");
  private final Path initdb;
  private final List<String> settings;

  private Postgres(Path initdb, List<String> settings) {
    super("postgres", "INT", "QUIT");
    this.initdb = initdb;
    this.settings = settings;
  }

  /** Creates and starts a server, with settings such as {@code max_connections=30}. */
  public static Postgres create(String... settings) {
    var server = new Postgres(Programs.require("initdb"), List.of(settings));
    server.firstStart(server::initialise);
    return server;
  }

  /** The JDBC URL of the database {@code postgres}. It names no user. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port() + "/postgres";
  }

  public String user() {
    return "postgres";
  }

  private void initialise() {
    if (asRoot) {
      ChildProcess.run(List.of("chown", NOBODY, folder.path().toString()));
    }
    List<String> command = commandFor(initdb);
    command.addAll(
        List.of("--username=postgres", "--auth=trust", "-EUTF8", "--no-locale", "--no-sync"));
    ChildProcess.run(command);
  }

  @Override
  List<String> command() {
    List<String> command = commandFor(initdb.resolveSibling("postgres"));
    command.addAll(List.of("-h", "127.0.0.1", "-p", "" + port(), "--unix_socket_directories="));
    settings.forEach(setting -> command.add("--" + setting));
    return command;
  }

  @Override
  void awaitReady(ChildProcess started) {
    started.awaitOutput("ready to accept connections");
  }

  private List<String> commandFor(Path program) {
    var command = new ArrayList<String>();
    if (asRoot) {
      // PostgreSQL refuses to run as root. Unlike su, setpriv leaves no process in between.
      command.add(Programs.require("setpriv").toString());
      command.addAll(List.of("--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    command.addAll(List.of(program.toString(), "-D", folder.path().toString()));
    return command;
  }
}
