package io.governor.bench.cost;

import io.governor.bench.app.Work;
import io.governor.bench.gates.Buyer;
import io.governor.bench.load.Traffic;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.bench.server.Size;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One server with every feature that is timed, first under a small conf and then a large one. */
final class FeatureServer implements AutoCloseable {
  private static final int PASS_HOLDERS = 100;

  final ProcessorTime time;
  final double startMillis;

  private final String rules;
  private final RunningServer server;
  private List<String> hiddenPaths = List.of();
  private Size size = Size.SMALL;

  FeatureServer(Contender contender, String rules, List<String> jvmOptions) {
    this.rules = rules;
    Setup setup = Setup.standard(Database.H2, 1, jvmOptions).withRules(pool -> conf());
    long start = System.nanoTime();
    server = RunningServer.start(contender, setup, Work.NONE);
    startMillis = (System.nanoTime() - start) / 1e6;
    time = new ProcessorTime(server.port(), server.process()::processorTime);
  }

  /** The server that this form of Governor runs in, without it. */
  static FeatureServer without(Contender contender, List<String> jvmOptions) {
    var options = new ArrayList<>(jvmOptions);
    options.add("-Dspring.autoconfigure.exclude=io.governor.spring.GovernorAutoConfiguration");
    return new FeatureServer(
        contender == Contender.STARTER ? contender : Contender.STOCK, "", options);
  }

  /** Saves a conf of another size, and returns the milliseconds until it is in force. */
  double resize(Size other) {
    size = other;
    server.rewriteRules(pool -> conf());
    long saved = System.nanoTime();
    server.process().awaitOutput("Applied .* as version 2");
    return (System.nanoTime() - saved) / 1e6;
  }

  Traffic traffic(Feature feature, double perSecond, Duration length) {
    Traffic traffic = Traffic.of(feature.toString(), feature.target(), perSecond, length);
    if (feature != Feature.HIDDEN_PATH) {
      return traffic.withClients(size.clients);
    }
    if (hiddenPaths.isEmpty()) {

      hiddenPaths =
          IntStream.range(0, PASS_HOLDERS).mapToObj(n -> passOf(traffic.name() + n)).toList();
    }
    return traffic.withClients(PASS_HOLDERS).withTarget(hiddenPaths::get);
  }

  @Override
  public void close() {
    server.close();
  }

  private String conf() {
    return rules + size.padding();
  }

  private String passOf(String account) {
    try {
      return new Buyer(server.port(), account, "198.18.0.1").pass("");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
