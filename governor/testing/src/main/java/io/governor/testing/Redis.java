package io.governor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A new Redis server. It saves nothing, so a restart empties it. */
public final class Redis extends LocalServer {
  private final Path program;
  private final @Nullable String password;
  private @Nullable Certificate certificate;

  private Redis(Path program, @Nullable String password) {
    super("redis", "TERM", "KILL");
    this.program = program;
    this.password = password;
  }

  /** Creates and starts a server with no password and no TLS. */
  public static Redis create() {
    return create(null, /* tls= */ false);
  }

  public static Redis create(@Nullable String password, boolean tls) {
    var server = new Redis(Programs.require("redis-server"), password);
    server.firstStart(
        () -> server.certificate = tls ? Certificate.createIn(server.folder.path()) : null);
    return server;
  }

  /** A {@code redis://} or {@code rediss://} URL, with the password if there is one. */
  public String url() {
    String login =
        password == null ? "" : ":" + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@";
    return (certificate == null ? "redis://" : "rediss://") + login + "127.0.0.1:" + port();
  }

  public Certificate certificate() {
    return Objects.requireNonNull(certificate, "this server has no TLS");
  }

  @Override
  List<String> command() {
    var command = new ArrayList<>(List.of(program.toString(), "--bind", "127.0.0.1", "--save", ""));
    if (password != null) {
      command.addAll(List.of("--requirepass", password));
    }
    if (certificate == null) {
      command.addAll(List.of("--port", "" + port()));
    } else {
      command.addAll(List.of("--port", "0", "--tls-port", "" + port(), "--tls-auth-clients", "no"));
      command.addAll(List.of("--tls-cert-file", certificate.file().toString()));
      command.addAll(List.of("--tls-key-file", certificate.keyFile().toString()));
    }
    return command;
  }

  @Override
  void awaitReady(ChildProcess started) {
    started.awaitOutput("Ready to accept connections");
  }
}
