package io.governor.acceptance.anywhere;

import static java.util.stream.Collectors.toCollection;

import io.governor.acceptance.Http;
import io.governor.testing.ChildProcess;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Programs;
import io.governor.testing.Redis;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The site at {@code /app}, on some server, under {@link Rules}. Paths here leave that part out.
 */
final class Site implements AutoCloseable {
  static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

  private static final Pattern LEFT = Pattern.compile("\"counted\"[^,]*;a=(\\d+)");

  final TempFolder folder = new TempFolder("site");
  final Http http = new Http(Ports.free());
  final Http admin = new Http(Ports.free());

  /** Null if it is not installed, which skips only the test of sharing. */
  private final Redis redis = Programs.find("redis-server").map(any -> Redis.create()).orElse(null);

  private String confName;
  private String serversPart;
  private String inForce;
  private ChildProcess process;

  /** Writes the first conf: the rules, and what this kind of server needs beside them. */
  Path writeConf(String name, String serversPart) {
    this.confName = name;
    this.serversPart = serversPart;
    return save(Rules.FIRST);
  }

  /** Starts the server, in the site's folder. */
  ChildProcess launch(Path jdk, List<String> arguments) {
    List<String> command =
        Stream.of(
                // Newer JDKs hold a class loader softly, which only a want of memory would undo.
                List.of(
                    jdk.resolve("bin/java").toString(),
                    "-Xmx256m",
                    "-XX:SoftRefLRUPolicyMSPerMB=0"),
                List.of("-Djava.io.tmpdir=" + folder.path()),
                JavaProcess.QUICK_START,
                arguments)
            .flatMap(List::stream)
            .collect(toCollection(ArrayList::new));
    process = new ChildProcess(new ProcessBuilder(command).directory(folder.path().toFile()));
    return process;
  }

  /** Takes over a server that has been started in another way. */
  void adopt(ChildProcess started) {
    process = started;
  }

  void awaitReady() {
    process.awaitPort(admin.port());
    process.awaitWhileAlive("become ready", () -> admin.status("/ready") == 200);
  }

  /** Saves other rules, and waits until they are in force. */
  void change(String rules) {
    if (!rules.equals(inForce)) {
      double version = admin.metric("governor_conf_version");
      save(rules);
      Http.eventually(() -> admin.metric("governor_conf_version") > version);
    }
  }

  /** The part of the conf that another node of the same cluster needs too. */
  String cluster() {
    return redis == null ? "limits.vendor.rate = \"1/h\"" : Rules.CLUSTER.formatted(redis.url());
  }

  ChildProcess process() {
    return process;
  }

  HttpResponse<String> get(String path, String... headers) {
    return begin(path, headers).join();
  }

  int status(String path, String... headers) {
    return get(path, headers).statusCode();
  }

  HttpResponse<String> post(String path, String body, String... headers) {
    return http.post("/app" + path, body, headers);
  }

  CompletableFuture<HttpResponse<String>> begin(String path, String... headers) {
    return http.begin("GET", "/app" + path, "", headers);
  }

  /** Sends a request that names this hold, and waits until it is held inside the application. */
  CompletableFuture<HttpResponse<String>> hold(String path, String name) {
    var held = begin(path + (path.contains("?") ? "&" : "?") + "hold=" + name);
    Http.eventually(() -> count(name) == 1);
    return held;
  }

  void release(String name) {
    get("/health?release=" + name);
  }

  /** How many requests with this tag or hold have reached the application. */
  int count(String name) {
    return Integer.parseInt(get("/health?count=" + name).body());
  }

  /** How many times the limit {@code counted} has charged this key, before this question. */
  int charges(String who) {
    String field = get("/counted?who=" + who).headers().firstValue("RateLimit").orElseThrow();
    Matcher left = LEFT.matcher(field);
    if (!left.find()) {
      throw new AssertionError("the limit is not in RateLimit: " + field);
    }
    return Rules.COUNTED - 1 - Integer.parseInt(left.group(1));
  }

  /** The lines of the server's access log, which each server is set up to fill with refusals. */
  List<String> loggedRefusals() {
    try (Stream<Path> files = Files.walk(folder.path(), 2)) {
      var lines = new ArrayList<String>();
      for (Path log :
          files.filter(f -> f.getFileName().toString().startsWith("refusals")).toList()) {
        lines.addAll(Files.readAllLines(log));
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int running(String bulkhead) {
    return (int) admin.metric("governor_bulkhead_running", "\"" + bulkhead + "\"");
  }

  int waiting() {
    return (int) admin.metric("governor_waiting");
  }

  /** A client has its answer a moment before the server lets go of the permit. */
  void awaitIdle() {
    Http.eventually(() -> admin.metric("governor_bulkhead_running") == 0 && waiting() == 0);
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    if (redis != null) {
      redis.close();
    }
    folder.close();
  }

  private Path save(String rules) {
    inForce = rules;
    return folder.write(
        confName, String.join("\n", rules, cluster(), serversPart, "admin.port = " + admin.port()));
  }
}
