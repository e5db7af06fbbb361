package io.governor.bench.queues;

import io.governor.bench.load.LoadGenerator;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.testing.Postgres;
import io.governor.testing.shop.Books;
import io.governor.testing.shop.ShopNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The shop's two checkouts, each offered more than it can take, on one server and database. */
@Command(
    name = "checkout",
    description =
        "Compares the shop's queued and direct checkout. Exits with 1 if a target is missed.")
public final class CheckoutCommand implements Callable<Integer> {
  private static final Duration SETTLE = Duration.ofSeconds(3);

  @Option(names = "--direct-rate", description = "Orders a second offered to the direct checkout.")
  private int directRate = 5_000;

  @Option(names = "--queued-rate", description = "Orders a second offered to the queued checkout.")
  private int queuedRate = 16_000;

  @Option(names = "--items", description = "How many items the orders are spread over, 1 to 4.")
  private int items = ShopNode.ITEMS;

  @Option(names = "--seconds", description = "How long each is measured.")
  private int seconds = 7;

  @Option(
      names = "--warm-up",
      description = "Seconds of queued orders, then twice as many of direct ones, that come first.")
  private int warmUp = 10;

  private final MarkdownTable table =
      new MarkdownTable(List.of("checkout", "offered", "accepted", "p50 ms", "p99 ms"));

  @Override
  public Integer call() throws SQLException, InterruptedException {
    if (items < 1 || items > ShopNode.ITEMS || seconds < 1 || warmUp < 1) {
      throw new IllegalArgumentException("--items is 1 to 4, and each time is at least a second");
    }
    // No confirmations: the direct checkout would wait for a second commit, which flatters a queue.
    try (Postgres postgres = Postgres.create();
        var node = new ShopNode(postgres, 100_000_000, "none", "", List.of())) {
      var load = new LoadGenerator(node.awaitOpen().port());
      try (Connection connection = Books.connect(postgres);
          Statement statement = connection.createStatement()) {
        statement.execute("UPDATE shop_accounts SET balance = 1e12, opening_balance = 1e12");
      }
      // Both come first: while the compiler is at work, whichever is measured first looks slower.
      load.run(Duration.ZERO, orders("/checkout/queued", queuedRate / 4.0, warmUp()));
      load.run(Duration.ZERO, orders("/checkout", directRate, warmUp().multipliedBy(2)));
      Result direct = measure(load, "direct", "/checkout", directRate);
      Result queued = measure(load, "queued", "/checkout/queued", queuedRate);
      long backlog = Books.of(postgres).queued();
      Books books = Backlog.awaitEmpty(postgres);
      System.out.printf(
          "Orders a second on PostgreSQL, over %s items. %s were still queued at the end.%n%n%s%n",
          items, backlog, table);
      var verdicts = new Verdicts();
      verdicts.add(
          List.of(
              Target.atLeast(
                  "queued over direct", queued.servedPerSecond() / direct.servedPerSecond(), 3),
              // Otherwise its figure is what it was offered, and not what it can take.
              Target.atMost("percent of direct orders taken", 100 * direct.share(), 95),
              new Target(
                  "the books balance", books.balance() ? "yes" : "no", "yes", books.balance())));
      System.out.print(verdicts);
      return verdicts.exitCode();
    }
  }

  private Result measure(LoadGenerator load, String name, String path, int rate) {
    Result result = load.run(SETTLE, orders(path, rate, SETTLE.plusSeconds(seconds)));
    table.add(
        List.of(
            name,
            Target.figure(result.offeredPerSecond()),
            Target.figure(result.servedPerSecond()),
            Target.figure(result.p50Millis()),
            Target.figure(result.p99Millis())));
    return result;
  }

  private Duration warmUp() {
    return Duration.ofSeconds(warmUp);
  }

  private Traffic orders(String path, double rate, Duration length) {
    return Traffic.of("orders", path, rate, length)
        .withMethod("POST")
        .withClients(ShopNode.CUSTOMERS)
        .withTarget(client -> path + ShopNode.order(client, items));
  }
}
