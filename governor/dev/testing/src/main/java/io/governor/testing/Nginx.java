package io.governor.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/** An nginx in one process, which logs errors to its output. */
public final class Nginx extends LocalServer {
  private static final String CONF =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      events { worker_connections 8192; }
      http {
        access_log off;
        client_body_temp_path body;
        proxy_temp_path proxy;
        fastcgi_temp_path fastcgi;
        uwsgi_temp_path uwsgi;
        scgi_temp_path scgi;
      %s
      }
      """;

  private final Path program;

  private Nginx(Path program) {
    super("nginx", "TERM", "KILL");
    this.program = program;
  }

  /**
   * Creates and starts a server.
   *
   * @param httpBlock given the port to listen on, the directives inside {@code http { }}
   */
  public static Nginx create(IntFunction<String> httpBlock) {
    var server = new Nginx(Programs.require("nginx"));
    server.firstStart(
        () -> server.folder.write("nginx.conf", CONF.formatted(httpBlock.apply(server.port()))));
    return server;
  }

  public String url() {
    return "http://127.0.0.1:" + port();
  }

  @Override
  List<String> command() {
    return List.of(
        program.toString(), "-p", folder.path().toString(), "-c", "nginx.conf", "-e", "stderr");
  }

  @Override
  void awaitReady(ChildProcess started) {
    started.awaitPort(port());
  }
}
