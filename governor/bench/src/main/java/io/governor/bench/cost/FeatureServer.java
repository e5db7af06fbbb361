package io.governor.bench.cost;

import static java.util.Objects.requireNonNull;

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
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One server with every feature that is timed, first under a small conf and then a large one. */
final class FeatureServer implements AutoCloseable {
  private static final int PASS_HOLDERS = 100;

  /** They are so few that all are banned by the time that the server is warm. */
  private static final int BANNED_CLIENTS = 100;

  final ProcessorTime time;
  final double startMillis;

  private final String rules;
  private final RunningServer server;
  private List<String> hiddenPaths = List.of();
  private Size size = Size.SMALL;
  private int confVersion = 1;

  /** Null while the conf has no line. */
  private @Nullable UnaryOperator<Traffic> waiters;

  FeatureServer(Contender contender, String rules, List<String> jvmOptions) {
    this.rules = rules;
    Setup setup = Setup.standard(Database.H2, 1, jvmOptions).withRules(pool -> conf());
    long start = System.nanoTime();
    server = RunningServer.start(contender, setup, Work.NONE);
    startMillis = (System.nanoTime() - start) / 1e6;
    time = ProcessorTime.of(server);
  }

  /** The server that this form of Governor runs in, without it. */
  static FeatureServer without(Contender contender, List<String> jvmOptions) {
    return new FeatureServer(contender.bare(), "", jvmOptions);
  }

  /** Saves a conf of another size, and returns the milliseconds until it is in force. */
  double resize(Size other) {
    size = other;
    return save(conf());
  }

  /** Saves a conf under which browsers wait, and fills its line. */
  void formLine() {
    save(conf() + Browsers.ONE_SEAT);
    waiters = Browsers.inLine(server.port(), Feature.POLL.target());
  }

  Traffic traffic(Feature feature, double perSecond, Duration length) {
    Traffic traffic =
        Traffic.of(feature.toString(), feature.target(), perSecond, length)
            .withClients(size.clients);
    return switch (feature) {
      case PAGE, PAGE_WITHOUT_ROOM -> Browsers.askingForPages(traffic);
      case FORM -> traffic.withForm(client -> "user=name" + client + "&password=guess");
      case BANNED -> traffic.withClients(BANNED_CLIENTS);
      case POLL -> requireNonNull(waiters, "there is no line").apply(traffic);
      case HIDDEN_PATH -> withPasses(traffic);
      default -> traffic;
    };
  }

  @Override
  public void close() {
    server.close();
  }

  private Traffic withPasses(Traffic traffic) {
    if (hiddenPaths.isEmpty()) {

      hiddenPaths =
          IntStream.range(0, PASS_HOLDERS).mapToObj(n -> passOf(traffic.name() + n)).toList();
    }
    return traffic.withClients(PASS_HOLDERS).withTarget(hiddenPaths::get);
  }

  private double save(String conf) {
    server.rewriteRules(pool -> conf);
    long saved = System.nanoTime();
    confVersion++;
    server.process().awaitOutput("Applied .* as version " + confVersion);
    return (System.nanoTime() - saved) / 1e6;
  }

  private String conf() {
    return rules + size.padding() + (waiters == null ? "" : Browsers.ONE_SEAT);
  }

  private String passOf(String account) {
    try {
      return new Buyer(server.port(), account, "198.18.0.1").pass("");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
