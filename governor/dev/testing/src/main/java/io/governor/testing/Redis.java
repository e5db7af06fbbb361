package io.governor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A new Redis server. It saves nothing, so a restart empties it. */
public final class Redis extends LocalServer {
  private final Path program;
  private final @Nullable String password;
  private final List<String> options;
  private @Nullable Certificate certificate;
  private @Nullable ChildProcess process;

  private Redis(Path program, @Nullable String password, List<String> options) {
    super("redis", "TERM", "KILL");
    this.program = program;
    this.password = password;
    this.options = options;
  }

  /** Creates and starts a server with no TLS, and with these options of {@code redis-server}. */
  public static Redis create(String... options) {
    var server = new Redis(Programs.require("redis-server"), null, List.of(options));
    server.firstStart(() -> {});
    return server;
  }

  public static Redis create(@Nullable String password, boolean tls) {
    var server = new Redis(Programs.require("redis-server"), password, List.of());
    server.firstStart(
        () -> server.certificate = tls ? Certificate.createIn(server.folder.path()) : null);
    return server;
  }

  /** Creates and starts a Sentinel with these lines in its conf. */
  static Redis sentinel(String conf) {
    var server =
        new Redis(Programs.require("redis-server"), null, List.of("sentinel.conf", "--sentinel"));
    server.firstStart(() -> server.folder.write("sentinel.conf", conf));
    return server;
  }

  /** The host and the port. */
  public String address() {
    return "127.0.0.1:" + port();
  }

  /** A {@code redis://} or {@code rediss://} URL, with the password if there is one. */
  public String url() {
    String login =
        password == null ? "" : ":" + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@";
    return (certificate == null ? "redis://" : "rediss://") + login + address();
  }

  public Certificate certificate() {
    return Objects.requireNonNull(certificate, "this server has no TLS");
  }

  /** Runs {@code redis-cli} on a server that has no password and no TLS, and gives its output. */
  public String cli(String... arguments) {
    var command = new ArrayList<>(List.of(Programs.require("redis-cli").toString()));
    command.addAll(List.of("-p", "" + port()));
    command.addAll(List.of(arguments));
    return ChildProcess.run(command).strip();
  }

  /** Repeats a command of {@link #cli} until its output holds a match. */
  public void awaitAnswer(String regex, String... arguments) {
    Pattern wanted = Pattern.compile(regex);
    Objects.requireNonNull(process)
        .awaitWhileAlive("answer " + regex, () -> wanted.matcher(cli(arguments)).find());
  }

  @Override
  List<String> command() {
    var command = new ArrayList<>(List.of(program.toString()));
    command.addAll(options);
    command.addAll(List.of("--bind", "127.0.0.1", "--save", "", "--repl-diskless-sync-delay", "0"));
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
    process = started;
    started.awaitOutput("Ready to accept connections|Sentinel ID is");
  }
}
