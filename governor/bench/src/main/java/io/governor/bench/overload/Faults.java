package io.governor.bench.overload;

import static io.governor.bench.overload.Targets.p99;
import static io.governor.bench.overload.Targets.perSecond;
import static io.governor.bench.overload.Targets.served;

import io.governor.bench.load.Traffic;

/** One route, row or kind of client goes wrong, and should hurt only itself. */
final class Faults {
  private static final int HUNG_MILLIS = 30_000;

  private Faults() {}

  static Plan slowVendor(Sizes sizes) {
    Traffic calls = sizes.atRate("calls", "/vendor?sleep=800", 400);
    return Plan.of(sizes, calls)
        .after(sizes.atRate("calls", "/vendor?sleep=10", 400))
        .byHand(ByHand.ownBulkhead("/vendor", 500))
        .expecting(served(calls, 0.95));
  }

  static Plan hang(Sizes sizes) {
    Traffic orders = sizes.orders(0.25);
    Traffic pages = sizes.pages(500);
    return Plan.of(sizes, orders, pages, sizes.atRate("calls", "/vendor?sleep=" + HUNG_MILLIS, 100))
        .after(orders, pages, sizes.atRate("calls", "/vendor?sleep=20", 100))
        .countedFromTheStart()
        .byHand(ByHand.ownBulkhead("/vendor", 20))
        .expecting(
            served(orders, 0.99),
            served(pages, 0.99),
            p99(orders, 5 * sizes.queryMillis()),
            p99(pages, 50));
  }

  static Plan poolHang(Sizes sizes) {
    Traffic orders = sizes.orders(0.25);
    return Plan.of(sizes, orders, sizes.traffic("reports", "/report?query=" + HUNG_MILLIS, 0.05))
        .after(orders, sizes.traffic("reports", "/report?query=" + sizes.queryMillis(), 0.05))
        .countedFromTheStart()
        .byHand(ByHand.partOfPool("/report", sizes.partOfPool(0.25), "/order"))
        .expecting(served(orders, 0.99), p99(orders, 5 * sizes.queryMillis()));
  }

  static Plan cacheLost(Sizes sizes) {
    int missMillis = sizes.work().reportMillis();
    String miss = "/list?query=" + missMillis;
    Traffic orders = sizes.orders(0.25);
    Traffic lists = sizes.traffic("lists", miss, 0.25);
    return Plan.of(sizes, orders, lists)
        .after(
            orders, lists.withRandomTarget(random -> random.nextInt(100) == 0 ? miss : "/list?q=0"))
        .countedFromTheStart()
        .byHand(ByHand.partOfPool("/list", sizes.partOfPool(0.5), "/order"))
        .expecting(
            served(orders, 0.99),
            p99(orders, 10 * sizes.queryMillis()),
            perSecond(lists, 0.4 * sizes.idealPerSecond(missMillis)));
  }

  static Plan hotRow(Sizes sizes) {
    int lockMillis = Math.max(1, sizes.queryMillis() / 2);
    double rowPerSecond = 1000.0 / lockMillis;
    String buy = "/buy?lock=" + lockMillis;
    Traffic others =
        sizes
            .traffic("others", "", 0.25)
            .withRandomTarget(random -> "/items/" + random.nextInt(2, Catalogue.ITEMS) + buy);
    Traffic hot = sizes.traffic("hot", "/items/1" + buy, 1.5);
    return Plan.of(sizes, others, hot)
        .after(others, hot.withRate(rowPerSecond / 10))
        .byHand(ByHand.partOfPool("/items/1/buy", 2, "/items/{id}/buy"))
        .expecting(
            served(others, 0.99),
            p99(others, 5 * sizes.queryMillis()),
            perSecond(hot, 0.85 * rowPerSecond));
  }

  static Plan hog(Sizes sizes) {
    int slowMillis = Math.min(800, 80 * sizes.queryMillis());
    double slowPerSecond = sizes.idealPerSecond(slowMillis);
    // No server can tell a costly client before one of its requests has run, so that the time to
    // find them all is the same at any size only if their number follows the pool's.
    Traffic people =
        searching(sizes.traffic("people", "", 0.4), sizes.queryMillis())
            .withClients(sizes.partOfPool(20));
    Traffic hogs =
        searching(sizes.atRate("hogs", "", 2 * slowPerSecond), slowMillis)
            .withClients(sizes.partOfPool(2.5));
    // A limit for each client would not do: one search from each hog fills the pool.
    return Plan.of(sizes, people, hogs)
        .after(people, searching(hogs, sizes.queryMillis()))
        .byHand(ByHand.partOfPool("/search?query=" + slowMillis, sizes.partOfPool(0.35), "/search"))
        .expecting(
            served(people, 0.99),
            p99(people, 10 * sizes.queryMillis()),
            perSecond(hogs, 0.28 * slowPerSecond));
  }

  private static Traffic searching(Traffic stream, int millis) {
    return stream.withRandomTarget(
        random -> "/search?q=" + random.nextInt(Integer.MAX_VALUE) + "&query=" + millis);
  }
}
