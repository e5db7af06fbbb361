package io.governor.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.bench.app.Usage;
import io.governor.bench.app.Work;
import io.governor.bench.load.LoadGenerator;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.testing.JavaProcess;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A fresh server process with the application in it. Whoever starts it closes it. */
public final class RunningServer implements AutoCloseable {
  private static final Pattern PERMITS =
      Pattern.compile(
          "^governor_bulkhead_(?:running|waiting)(?:\\{.*})? (\\S+)$", Pattern.MULTILINE);
  private static final Duration RECOVERY = Duration.ofSeconds(2);
  private static final int TIMEOUT_MILLIS = 2_000;

  private final TempFolder folder;
  private final Deployment deployment;
  private final JavaProcess process;
  private final boolean profiled;

  private RunningServer(Contender contender, Setup setup, TempFolder folder) throws IOException {
    this.folder = folder;
    deployment = new Deployment(contender, setup, folder.path());
    process = JavaProcess.start(folder.path(), Map.of(), deployment.javaArguments());
    profiled = !setup.jvmOptions().isEmpty();
  }

  /** Starts a server, and waits until the application answers and has been told how to work. */
  public static RunningServer start(Contender contender, Setup setup, Work work) {
    RunningServer server;
    try {
      server = new RunningServer(contender, setup, new TempFolder("bench"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      server.set(work);
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  public int port() {
    return deployment.port;
  }

  public LoadGenerator load() {
    return new LoadGenerator(deployment.port);
  }

  public JavaProcess process() {
    return process;
  }

  /**
   * Tells the application how to work, asking again until it gets through.
   *
   * @return its use of the database so far
   */
  public Usage set(Work work) {
    var answer = new StringBuilder();
    process.awaitWhileAlive(
        "answer " + work.controlPath(),
        () -> {
          try {
            answer.append(get(deployment.port, work.controlPath()));
            return true;
          } catch (IOException notYet) {
            return false;
          }
        });
    return Usage.parse(answer.toString());
  }

  /** Saves Governor's conf with other rules, as an operator would. */
  public void rewriteRules(UnaryOperator<String> rules) {
    try {
      deployment.writeConf(rules);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Governor's meters, in the Prometheus format. */
  public String metrics() {
    try {
      return get(deployment.adminPort, "/metrics");
    } catch (IOException e) {
      throw new UncheckedIOException("the admin port gave no metrics", e);
    }
  }

  /** Sends calm traffic of the length it chooses, and checks that Governor is its old self. */
  public List<Target> recovery(Function<Duration, Traffic> calm) throws InterruptedException {
    Result after = load().run(RECOVERY, calm.apply(RECOVERY.plusSeconds(1)));
    return List.of(
        Target.share("calm traffic served 2 s later", after.share(), 1),
        Target.atMost("permits not back", permitsOut(), 0));
  }

  @Override
  public void close() {
    if (profiled) {
      // A profiler writes its file when the JVM ends in good order.
      process.terminate();
    }
    process.close();
    folder.close();
  }

  /** The requests that Governor's bulkheads still count as running or waiting after a second. */
  private int permitsOut() throws InterruptedException {
    int out = permitsOutNow();
    // A permit goes back just after its answer has left, so the first look may come too soon.
    for (int look = 0; look < 10 && out != 0; look++) {
      Thread.sleep(100);
      out = permitsOutNow();
    }
    return out;
  }

  private int permitsOutNow() {
    List<MatchResult> gauges = PERMITS.matcher(metrics()).results().toList();
    if (gauges.isEmpty()) {
      throw new IllegalStateException("/metrics has no gauges of running and waiting requests");
    }
    return (int) gauges.stream().mapToDouble(g -> Math.abs(Double.parseDouble(g.group(1)))).sum();
  }

  private static String get(int port, String path) throws IOException {
    var url = URI.create("http://127.0.0.1:" + port + path).toURL();
    var connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try (InputStream body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } finally {
      connection.disconnect();
    }
  }
}
