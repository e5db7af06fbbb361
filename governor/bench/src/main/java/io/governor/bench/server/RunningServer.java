package io.governor.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.governor.bench.app.Usage;
import io.governor.bench.app.Work;
import io.governor.bench.load.LoadGenerator;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.testing.ChildProcess;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** A fresh server process with the application in it. Whoever starts it closes it. */
public final class RunningServer implements AutoCloseable {
  private static final Duration RECOVERY = Duration.ofSeconds(2);
  private static final Duration LONGEST_FAULT = Duration.ofSeconds(45);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
  private static final int TIMEOUT_MILLIS = 2_000;

  private final TempFolder folder;
  private final Deployment deployment;
  private final ChildProcess process;
  private final boolean profiled;

  private RunningServer(Contender contender, Setup setup, TempFolder folder) throws IOException {
    this.folder = folder;
    deployment = new Deployment(contender, setup, folder.path());
    process = new ChildProcess(deployment.install());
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

  public ChildProcess process() {
    return process;
  }

  /**
   * Tells the application how to work, asking again until it gets through.
   *
   * @return its use of the database so far
   */
  public Usage set(Work work) {
    var answer = new AtomicReference<Optional<Usage>>(Optional.empty());
    process.awaitWhileAlive(
        "answer " + work.controlPath(),
        () -> answer.updateAndGet(last -> trySet(work)).isPresent());
    return requireNonNull(answer.get()).orElseThrow();
  }

  /** As {@link #set}, but asks only once. Empty if that was refused or not answered in time. */
  public Optional<Usage> trySet(Work work) {
    try {
      return Optional.of(Usage.parse(get(deployment.port, work.controlPath())));
    } catch (IOException notNow) {
      return Optional.empty();
    }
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
    return admin("/metrics");
  }

  /** The sum of all series of one of Governor's meters. */
  public double meter(String name) {
    return seriesOf(name).sum();
  }

  /** Governor's status, as JSON. */
  public String status() {
    return admin("/status");
  }

  /** Sends calm traffic of the length it chooses, and checks that Governor is its old self. */
  public List<Target> recovery(Function<Duration, Traffic> calm) throws InterruptedException {
    return recoveryUnder(calm.andThen(List::of));
  }

  /** Sends calm traffic until the fault's last request has ended, and then checks the recovery. */
  public List<Target> recoveryFromFault(Work calmWork, Function<Duration, List<Traffic>> calm)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    while (trySet(calmWork).filter(usage -> usage.running() == 0).isEmpty()) {
      if (System.nanoTime() - startNanos > LONGEST_FAULT.toNanos()) {
        return List.of(new Target("the fault's requests", "never ended", "ended", false));
      }
      load().run(BETWEEN_LOOKS, calm.apply(BETWEEN_LOOKS));
    }
    return recoveryUnder(calm);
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

  private List<Target> recoveryUnder(Function<Duration, List<Traffic>> calm)
      throws InterruptedException {
    List<Result> after = load().run(RECOVERY, calm.apply(RECOVERY.plusSeconds(1)));
    double served = (double) after.stream().mapToLong(Result::served).sum();
    long sent = after.stream().mapToLong(Result::sent).sum();
    return List.of(
        Target.share("calm traffic served 2 s later", served / sent, 1),
        Target.atMost("permits not back", permitsOut(), 0));
  }

  private String admin(String path) {
    try {
      return get(deployment.adminPort, path);
    } catch (IOException e) {
      throw new UncheckedIOException("the admin port did not answer " + path, e);
    }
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
    return (int) seriesOf("governor_bulkhead_(?:running|waiting)").map(Math::abs).sum();
  }

  private DoubleStream seriesOf(String nameRegex) {
    Pattern line = Pattern.compile("^" + nameRegex + "(?:\\{.*})? (\\S+)$", Pattern.MULTILINE);
    List<MatchResult> series = line.matcher(metrics()).results().toList();
    if (series.isEmpty()) {
      throw new IllegalStateException("/metrics has no meter " + nameRegex);
    }
    return series.stream().mapToDouble(each -> Double.parseDouble(each.group(1)));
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
