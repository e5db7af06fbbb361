package io.governor.bench.crash;

import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import io.governor.testing.shop.ShopNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The shop on an embedded database, which each start must recover from the last kill. */
final class DoomedShop implements AutoCloseable {
  private static final int BUYERS = 8;
  private static final int PATIENCE_MILLIS = 30_000;
  private static final String H2 = "jdbc:h2:./data/shop;WRITE_DELAY=0;LOCK_TIMEOUT=10000";
  private static final String CONF =
      """
      server { port = %s, address = "127.0.0.1" }
      admin.port = off
      apps = [{ war = "%s", parameters { customers = %s, stock = 100000000 } }]
      databases.main.url = "%s"
      queues.orders { database = main, batch = 500, lease = 1s }
      queues.texts { database = main, capacity = 1000000, lease = 1s }
      """;

  private final TempFolder folder = new TempFolder("crash");
  private final int port = Ports.free();
  private final AtomicInteger sent = new AtomicInteger();
  private final String url;

  /** A first run ends in good order and leaves its classes, which halves each later start. */
  DoomedShop(boolean h2) throws IOException {
    url = h2 ? H2 : samplesUrl();
    folder.write("crash.conf", CONF.formatted(port, Project.shopWar(), ShopNode.CUSTOMERS, url));
    try (JavaProcess first = start("-XX:ArchiveClassesAtExit=classes.jsa")) {
      order();
      order();
      first.terminate();
    }
  }

  /** Kills the shop this long after each buyer's first order, and gives the confirmed ids. */
  Set<String> sellUntilKilled(long millis) throws InterruptedException {
    Set<String> confirmed = ConcurrentHashMap.newKeySet();
    List<Thread> buyers =
        IntStream.range(0, BUYERS).mapToObj(i -> new Thread(() -> buy(confirmed))).toList();
    try (JavaProcess shop = start("-XX:SharedArchiveFile=classes.jsa")) {
      buyers.forEach(Thread::start);
      shop.awaitWhileAlive("confirm orders", () -> confirmed.size() >= BUYERS);
      Thread.sleep(millis);
      shop.kill();
    }
    for (Thread buyer : buyers) {
      buyer.join();
    }
    return confirmed;
  }

  /** Looks at a copy, so that recovering the files is left to the shop. */
  List<String> audit(Set<String> confirmed) throws IOException {
    try (var copy = new TempFolder("audit")) {
      for (Path file : dataFiles()) {
        Files.copy(file, copy.path().resolve(file.getFileName()));
      }
      return Audit.faultsOf(url.replace("./data", copy.path().toString()), confirmed);
    }
  }

  void discardData() throws IOException {
    for (Path file : dataFiles()) {
      Files.delete(file);
    }
  }

  @Override
  public void close() {
    folder.close();
  }

  private JavaProcess start(String classSharing) {
    var command = new ArrayList<>(JavaProcess.QUICK_START);
    command.addAll(List.of(classSharing, "-Djava.io.tmpdir=" + folder.path()));
    command.addAll(List.of("-jar", Project.launcherJar().toString(), "run", "crash.conf"));
    JavaProcess shop = JavaProcess.start(folder.path(), Map.of(), command);
    shop.awaitOutput("Serving ");
    return shop;
  }

  private void buy(Set<String> confirmed) {
    try {
      while (true) {
        confirmed.addAll(order());
      }
    } catch (IOException killed) {
      // This buyer's last order may or may not have been written.
    }
  }

  /** Takes the direct and the queued checkout in turn, and gives the id if it is confirmed. */
  private List<String> order() throws IOException {
    int number = sent.getAndIncrement();
    String target =
        (number % 2 == 0 ? "/checkout" : "/checkout/queued")
            + ShopNode.order(number, ShopNode.ITEMS);
    var call =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + port + target).toURL().openConnection();
    call.setRequestMethod("POST");
    call.setRequestProperty("Accept", "application/json");
    call.setReadTimeout(PATIENCE_MILLIS);
    try {
      return call.getResponseCode() / 100 == 2
          ? List.of(call.getHeaderField("Location").replaceFirst(".*/", ""))
          : List.of();
    } finally {
      call.disconnect();
    }
  }

  private List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.list(folder.path().resolve("data"))) {
      return files.toList();
    }
  }

  private static String samplesUrl() throws IOException {
    String sample = Files.readString(Project.root().resolve("conf/governor.conf"));
    return Pattern.compile("jdbc:[^\"]+")
        .matcher(sample)
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }
}
