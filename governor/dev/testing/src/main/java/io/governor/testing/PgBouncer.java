package io.governor.testing;

import java.nio.file.Path;
import java.util.List;

/** A PgBouncer in transaction mode, in front of a {@link Postgres}. */
public final class PgBouncer extends LocalServer {
  private static final String CONF =
      """
      [databases]
      postgres = host=127.0.0.1 port=%d user=postgres
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %d
      unix_socket_dir =
      auth_type = any
      pool_mode = transaction
      default_pool_size = %d
      ignore_startup_parameters = extra_float_digits
      """;

  private final Path program;

  private PgBouncer(Path program) {
    super("pgbouncer", "TERM", "KILL");
    this.program = program;
  }

  /** Creates and starts one that opens at most so many connections to the server. */
  public static PgBouncer before(Postgres postgres, int serverConnections) {
    var server = new PgBouncer(Programs.require("pgbouncer"));
    String conf = CONF.formatted(postgres.port(), server.port(), serverConnections);
    server.firstStart(() -> server.folder.write("pgbouncer.ini", conf));
    return server;
  }

  /** The JDBC URL. Before version 1.21, PgBouncer cannot carry a statement prepared by name. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port() + "/postgres?prepareThreshold=0";
  }

  /** It refuses to run as root, and gives that up by itself once it has read its conf. */
  @Override
  List<String> command() {
    return System.getProperty("user.name").equals("root")
        ? List.of(program.toString(), "--user=nobody", "pgbouncer.ini")
        : List.of(program.toString(), "pgbouncer.ini");
  }

  @Override
  void awaitReady(ChildProcess started) {
    started.awaitPort(port());
  }
}
