package io.governor.bench.queues;

import io.governor.bench.load.LoadGenerator;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.bench.report.Verdicts;
import io.governor.testing.Postgres;
import io.governor.testing.Redis;
import io.governor.testing.shop.Books;
import io.governor.testing.shop.CountingVendor;
import io.governor.testing.shop.ShopNode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Three shops take orders faster than their vendor takes confirmations. */
@Command(
    name = "vendor",
    description =
        "Paces three nodes for a vendor of 400 calls a second. Exits with 1 if a target is missed.")
public final class VendorCommand implements Callable<Integer> {
  private static final int VENDOR_PER_SECOND = 400;

  /** The vendor's first seconds, in which the nodes are cold and the backlog is only forming. */
  private static final int UNCOUNTED_CALLS = 3 * VENDOR_PER_SECOND;

  @Option(names = "--rate", description = "Orders a second, over all nodes.")
  private int rate = 1_000;

  @Option(names = "--seconds", description = "How long orders come in.")
  private int seconds = 15;

  @Override
  public Integer call() throws SQLException, InterruptedException {
    if (rate <= VENDOR_PER_SECOND || seconds < 5 || (long) rate * seconds > 200_000) {
      throw new IllegalArgumentException(
          "a backlog needs a rate above 400 for at least 5 seconds, and 200,000 orders at most");
    }
    try (Postgres postgres = Postgres.create();
        Redis redis = Redis.create();
        var vendor = new CountingVendor();
        ShopNode a = ShopNode.oneOfThree(postgres, redis, vendor);
        ShopNode b = ShopNode.oneOfThree(postgres, redis, vendor);
        ShopNode c = ShopNode.oneOfThree(postgres, redis, vendor)) {
      List<ShopNode> nodes = List.of(a.awaitOpen(), b.awaitOpen(), c.awaitOpen());
      List<CompletableFuture<Result>> loads = nodes.stream().map(this::load).toList();
      long accepted = loads.stream().mapToLong(load -> load.join().served()).sum();
      int callsUnderLoad = vendor.calls();
      Books books = Backlog.awaitEmpty(postgres);
      System.out.printf(
          "%s orders accepted, %s a second. The vendor got %s calls: %s a second while orders came"
              + " in, and %s from its first call to its last.%n%n",
          accepted,
          accepted / seconds,
          vendor.calls(),
          Target.figure(average(vendor, UNCOUNTED_CALLS, callsUnderLoad)),
          Target.figure(average(vendor, 0, vendor.calls())));
      var verdicts = new Verdicts();
      verdicts.add(
          List.of(
              Target.atMost("calls in any second", vendor.busiestSecond(), VENDOR_PER_SECOND),
              Target.atLeast(
                  "calls a second", average(vendor, UNCOUNTED_CALLS, vendor.calls()), 390),
              Target.atLeast("orders paid", (double) books.paidOrders(), (double) accepted),
              Target.atLeast(
                  "orders confirmed", vendor.orders().size(), (double) books.paidOrders())));
      System.out.print(verdicts);
      return verdicts.exitCode();
    }
  }

  private CompletableFuture<Result> load(ShopNode node) {
    Traffic orders =
        Traffic.of("orders", "", rate / 3.0, Duration.ofSeconds(seconds))
            .withMethod("POST")
            .withClients(ShopNode.CUSTOMERS)
            .withTarget(client -> "/checkout/queued" + ShopNode.order(client, ShopNode.ITEMS))
            .withPatience(Duration.ofSeconds(10));
    return CompletableFuture.supplyAsync(
        () -> new LoadGenerator(node.port()).run(Duration.ZERO, orders),
        task -> new Thread(task).start());
  }

  /** Over whole windows of calls, since the pace lets each window's calls go in a burst. */
  private static double average(CountingVendor vendor, int first, int calls) {
    int windows = (calls - 1 - first) / VENDOR_PER_SECOND;
    return windows < 1
        ? Double.NaN
        : vendor.perSecondBetween(first, first + windows * VENDOR_PER_SECOND);
  }
}
