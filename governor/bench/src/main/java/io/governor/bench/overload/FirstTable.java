package io.governor.bench.overload;

import static io.governor.bench.overload.Targets.allServed;
import static io.governor.bench.overload.Targets.ofCapacity;
import static io.governor.bench.overload.Targets.p99;
import static io.governor.bench.overload.Targets.p99Beside;
import static io.governor.bench.overload.Targets.perSecond;
import static io.governor.bench.overload.Targets.served;

import io.governor.bench.app.Work;
import io.governor.bench.load.Traffic;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Setup;
import java.time.Duration;

/** The plain overloads of one pool, and the calm traffic that must not be taken for one. */
final class FirstTable {
  private FirstTable() {}

  static Plan calm(Sizes sizes) {
    Traffic orders = sizes.orders(Sizes.CALM);
    return Plan.of(sizes, orders)
        .expecting(allServed(orders), p99Beside(Contender.STOCK, Scenario.CALM, 1.3));
  }

  static Plan surge(Sizes sizes) {
    Traffic orders = sizes.orders(Sizes.SURGE);
    return Plan.of(sizes, orders)
        .expecting(ofCapacity(Scenario.SURGE, 0.95), p99(orders, 3 * sizes.queryMillis()));
  }

  static Plan burst(Sizes sizes) {
    Traffic orders = sizes.orders(4).stoppingAt(Duration.ofMillis(100));
    return Plan.of(sizes, orders).countedFromTheStart().expecting(served(orders, 0.99));
  }

  static Plan flood(Sizes sizes) {
    Traffic people = sizes.traffic("people", "/order", 0.25);
    return Plan.of(sizes, people, sizes.traffic("scripts", "/order", 2.5).withClients(20))
        .expecting(served(people, 0.99), ofCapacity(Scenario.SURGE, 0.9));
  }

  static Plan slowdown(Sizes sizes) {
    Traffic orders = sizes.orders(Sizes.CALM);
    int slowMillis = 4 * sizes.queryMillis();
    return Plan.of(sizes, orders)
        .suddenly(Work.querying(slowMillis))
        .expecting(ofCapacity(Scenario.SLOWDOWN, 0.95), p99(orders, 3 * slowMillis));
  }

  static Plan neighbour(Sizes sizes) {
    Traffic orders = sizes.orders(0.25);
    Traffic pages = sizes.traffic("pages", "/page", 0.25);
    Traffic reports = sizes.traffic("reports", "/report", 0.1);
    return Plan.of(sizes, orders, pages, reports)
        .expecting(
            served(orders, 0.99),
            served(pages, 0.99),
            p99(orders, 3 * sizes.queryMillis()),
            perSecond(reports, 0.4 * sizes.idealPerSecond(sizes.work().reportMillis())));
  }

  static Plan roomy(Sizes sizes) {
    Traffic orders = sizes.orders(Sizes.CALM);
    return Plan.of(sizes, orders)
        .always(new Work(sizes.queryMillis(), 4 * sizes.queryMillis(), 0, 0))
        .expecting(allServed(orders));
  }

  static Plan poolless(Sizes sizes) {
    Traffic pages = sizes.atRate("pages", "/page", 1300);
    return Plan.of(sizes, pages)
        .always(new Work(sizes.queryMillis(), 0, 0, 100))
        .expecting(allServed(pages));
  }

  static Plan priority(Sizes sizes) {
    Traffic checkouts = sizes.traffic("checkouts", "/checkout", 0.5);
    return Plan.of(sizes, checkouts, sizes.orders(Sizes.SURGE - 0.5))
        .on(setup -> setup.withRules(FirstTable::withCriticalCheckout))
        .expecting(
            served(checkouts, 0.99),
            (cell, others) -> p99Beside(cell.contender(), Scenario.CALM, 2).judge(cell, others),
            (cell, others) -> Target.share("pool busy", cell.poolBusy(), 0.9));
  }

  static Plan hiddenPool(Sizes sizes) {
    return Plan.of(sizes, sizes.orders(Sizes.SURGE))
        .on(Setup::withOwnPool)
        .expecting(
            ofCapacity(Scenario.SURGE, 0.9),
            p99Beside(Contender.GRADIENT2, Scenario.HIDDEN_POOL, 0.5));
  }

  static Plan processorBound(Sizes sizes) {
    int computeMillis = Math.max(1, sizes.queryMillis() / 2);
    double idealPerSecond = Sizes.PROCESSORS * 1000.0 / computeMillis;
    Traffic orders = sizes.atRate("orders", "/order", Sizes.SURGE * idealPerSecond);
    // Calm is lower than elsewhere: the compiler and the load generator need the processors too.
    return Plan.of(sizes, orders)
        .after(orders.withRate(idealPerSecond / 2))
        .always(new Work(0, 0, computeMillis, 0))
        .on(Setup::withOwnPool)
        .expecting(
            ofCapacity(Scenario.PROCESSOR_BOUND, 0.9),
            p99Beside(Contender.GRADIENT2, Scenario.PROCESSOR_BOUND, 0.5));
  }

  private static String withCriticalCheckout(String bulkhead) {
    return Setup.standardRules(bulkhead)
        + "routes += { match = \"/checkout\", bulkhead = %s, priority = critical }"
            .formatted(bulkhead);
  }
}
