package io.governor.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A new MariaDB server with a database {@code test}, open to {@code root} with no password. */
public final class MariaDb extends LocalServer {
  private final Path daemon;
  private final List<String> settings;

  private MariaDb(Path daemon, List<String> settings) {
    super("mariadb", "TERM", "KILL");
    this.daemon = daemon;
    this.settings = settings;
  }

  /** Creates and starts a server, with settings such as {@code max_connections=30}. */
  public static MariaDb create(String... settings) {
    Path installer = Programs.require("mariadb-install-db");
    var server = new MariaDb(Programs.require("mariadbd"), List.of(settings));
    server.firstStart(() -> server.install(installer));
    return server;
  }

  /** The JDBC URL of the database {@code test}. It names no user. */
  public String url() {
    return "jdbc:mariadb://127.0.0.1:" + port() + "/test";
  }

  public String user() {
    return "root";
  }

  private void install(Path installer) {
    List<String> command = commandFor(installer);
    command.addAll(List.of("--auth-root-authentication-method=normal", "--skip-name-resolve"));
    ChildProcess.run(command);
  }

  @Override
  List<String> command() {
    List<String> command = commandFor(daemon);
    command.add("--user=" + System.getProperty("user.name"));
    command.add("--socket=" + folder.path().resolve("socket"));
    command.addAll(List.of("--bind-address=127.0.0.1", "--port=" + port(), "--skip-name-resolve"));
    command.add("--character-set-server=utf8mb4");
    settings.forEach(setting -> command.add("--" + setting));
    return command;
  }

  @Override
  void awaitReady(ChildProcess started) {
    started.awaitOutput("ready for connections");
  }

  private List<String> commandFor(Path program) {
    return new ArrayList<>(
        List.of(
            program.toString(),
            "--no-defaults",
            "--datadir=" + folder.path().resolve("data"),
            // A starting server deletes the temporary tables it finds, other servers' too.
            "--tmpdir=" + folder.path(),
            "--innodb-log-file-size=16M"));
  }
}
