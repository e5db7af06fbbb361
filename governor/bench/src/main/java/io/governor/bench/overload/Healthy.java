package io.governor.bench.overload;

import static io.governor.bench.overload.Targets.allServed;
import static io.governor.bench.overload.Targets.ofBare;

import io.governor.bench.load.Traffic;
import io.governor.bench.server.Setup;
import java.time.Duration;

/** Traffic that looks like an overload and is none, so all of it must be served. */
final class Healthy {
  private static final Duration PATIENT = Duration.ofSeconds(5);

  private Healthy() {}

  static Plan closedLoop(Sizes sizes) {
    Traffic calm =
        sizes.traffic("users", "/order?query=" + 5 * sizes.queryMillis(), Sizes.CALM / 5);
    Traffic users = calm.inClosedLoop(15 * sizes.pool() / 2).withPatience(PATIENT);
    return Plan.of(sizes, users).after(calm).expecting(allServed(users));
  }

  static Plan quickLoop(Sizes sizes) {
    Traffic users = productPages(sizes).inClosedLoop(300).withPatience(PATIENT);
    return quick(sizes, users).expecting(allServed(users), ofBare(Scenario.QUICK_LOOP, 0.9));
  }

  /** Product pages, which fill the processors. On Spring Boot they are made through JPA. */
  static Plan quick(Sizes sizes, Traffic users) {
    return Plan.of(sizes, users).after(productPages(sizes)).on(Setup::withJpa);
  }

  /** Calm requests for pages that compute for a millisecond and make three quick queries. */
  static Traffic productPages(Sizes sizes) {
    return sizes
        .atRate("users", "", 150 * Sizes.PROCESSORS)
        .withRandomTarget(
            random -> "/product?compute=1&browse=" + random.nextInt(1, Catalogue.ITEMS));
  }

  static Plan longPolls(Sizes sizes) {
    Traffic polls =
        sizes.atRate("polls", "/poll?query=2&poll=8000", 100).withPatience(Duration.ofSeconds(10));
    Traffic orders = sizes.orders(0.25);
    Traffic pages = sizes.pages(500);
    return Plan.of(sizes, polls, orders, pages)
        .after(sizes.atRate("polls", "/poll?query=2&poll=20", 100), orders, pages)
        .expecting(allServed(polls), allServed(orders), allServed(pages));
  }

  static Plan stall(Sizes sizes) {
    Traffic orders =
        sizes.traffic("orders", "/order?query=" + sizes.queryMillis(), 0.2).withPatience(PATIENT);
    return Plan.of(sizes, orders)
        .after(orders)
        .stalledFor(Duration.ofMillis(2500))
        .expecting(allServed(orders));
  }

  static Plan longTail(Sizes sizes) {
    double sigma = 1.2;
    double mu = Math.log(sizes.queryMillis()) - sigma * sigma / 2;
    // A query that outlasts its client's patience could be served by nobody.
    int longestMillis = sizes.work().reportMillis();
    Traffic orders =
        sizes
            .orders(0.8)
            .withRandomTarget(
                random -> {
                  long millis = Math.round(Math.exp(random.nextGaussian(mu, sigma)));
                  return "/order?query=" + Math.min(millis, longestMillis);
                });
    return Plan.of(sizes, orders)
        .after(orders.withRate(Sizes.CALM * sizes.idealPerSecond()))
        .expecting(allServed(orders));
  }

  static Plan longCalls(Sizes sizes) {
    Traffic calls = sizes.atRate("calls", "/vendor?sleep=3000", 120).withPatience(PATIENT);
    return Plan.of(sizes, calls)
        .after(sizes.atRate("calls", "/vendor?sleep=20", 120))
        .expecting(allServed(calls));
  }
}
