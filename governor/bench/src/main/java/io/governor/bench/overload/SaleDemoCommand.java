package io.governor.bench.overload;

import io.governor.bench.load.LoadGenerator;
import io.governor.bench.load.Traffic;
import io.governor.bench.load.Visit.Manner;
import io.governor.testing.JavaProcess;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The example shop under a crowd, so that one's own browser has to wait in line. */
@Command(name = "sale-demo", description = "Runs the example shop in a sale, with a crowd in line.")
public final class SaleDemoCommand implements Callable<Integer> {
  /** It has no cache, and says nothing of the waiting room. */
  private static final String CONF =
      """
      server { port = %d, address = "127.0.0.1" }
      admin.port = %d
      clients.trusted-proxies = ["127.0.0.1"]
      apps = [{ path = "/", war = "%s" }]
      databases.main { url = "jdbc:sqlite:./shop.db?journal_mode=WAL&busy_timeout=30000", pool = 10 }
      queues { orders.database = main, texts.database = main }
      gates.sale.captcha = image
      routes = [{ match = "POST /checkout/*", gate = sale, priority = critical }]
      """;

  /** The report holds a connection for half a second, so under 20 of these a second are served. */
  private static final List<String> VISIT = List.of("/", "/items/1", "/report");

  private static final Duration RUSH = Duration.ofSeconds(10);

  @Option(names = "--port", description = "The shop's port.")
  int port = 8080;

  @Option(names = "--admin-port", description = "The dashboard's port.")
  int adminPort = 9090;

  @Option(names = "--minutes", description = "How long the crowd keeps coming.")
  int minutes = 10;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (var folder = new TempFolder("sale")) {
      String war = Project.shopWar().toString().replace('\\', '/');
      String conf = folder.write("governor.conf", CONF.formatted(port, adminPort, war)).toString();
      List<String> command = List.of("-jar", Project.launcherJar().toString(), "run", conf);
      try (JavaProcess shop = JavaProcess.start(folder.path(), Map.of(), command)) {
        shop.awaitOutput("Serving ");
        tryTheGate();
        System.out.println("The shop is open, and a crowd is on its way. This takes ten seconds.");
        CompletableFuture.delayedExecutor(RUSH.toSeconds(), TimeUnit.SECONDS).execute(this::invite);
        Traffic crowd =
            Traffic.of("crowd", "/", 45, RUSH)
                .withPatience(RUSH)
                .withTarget(VISIT::get)
                .asVisits(new Manner(VISIT.size(), 1, 300, true));
        Traffic later = crowd.withRate(16).startingAt(RUSH).stoppingAt(RUSH.plusMinutes(minutes));
        new LoadGenerator(port).run(Duration.ZERO, List.of(crowd, later));
      }
    }
    return 0;
  }

  /** The crowd buys nothing, and Governor warns of a gate that no request ever meets. */
  private void tryTheGate() throws IOException, InterruptedException {
    URI checkout = URI.create("http://127.0.0.1:" + port + "/checkout/queued");
    var request = HttpRequest.newBuilder(checkout).POST(BodyPublishers.noBody()).build();
    HttpClient.newHttpClient().send(request, BodyHandlers.discarding());
  }

  private void invite() {
    System.out.printf(
        "Open http://localhost:%d to join the line, and http://localhost:%d for the dashboard.%n"
            + "Ctrl-C ends the sale.%n",
        port, adminPort);
  }
}
