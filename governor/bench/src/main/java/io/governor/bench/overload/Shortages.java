package io.governor.bench.overload;

import static io.governor.bench.overload.Targets.noOutOfMemory;
import static io.governor.bench.overload.Targets.ofBare;
import static io.governor.bench.overload.Targets.ofByHand;
import static io.governor.bench.overload.Targets.ofCapacity;
import static io.governor.bench.overload.Targets.p99;
import static io.governor.bench.overload.Targets.perSecond;
import static io.governor.bench.overload.Targets.served;

import io.governor.bench.load.Traffic;
import java.time.Duration;

/** Something other than the pool runs out, or the pool does in an unusual way. */
final class Shortages {
  private Shortages() {}

  static Plan processor(Sizes sizes) {
    Traffic pages = sizes.pages(300);
    Traffic renders =
        sizes
            .atRate("renders", "", 30 * Sizes.PROCESSORS)
            .withRandomTarget(random -> "/render?compute=" + random.nextInt(50, 101));
    return Plan.of(sizes, pages, renders)
        .after(pages, renders.withRate(2 * Sizes.PROCESSORS))
        .byHand(ByHand.ownBulkhead("/render", Sizes.PROCESSORS))
        .expecting(
            served(pages, 0.99), p99(pages, 100), ofByHand(Scenario.PROCESSOR, renders, 0.8));
  }

  static Plan heap(Sizes sizes) {
    Traffic pages = sizes.pages(500);
    Traffic exports = sizes.atRate("exports", "/export?megabytes=20&sleep=600", 80);
    return Plan.of(sizes, pages, exports)
        .after(pages, exports.withRate(2))
        .countedFromTheStart()
        .byHand(ByHand.ownBulkhead("/export", 5))
        .expecting(served(pages, 0.99), p99(pages, 200), perSecond(exports, 7), noOutOfMemory());
  }

  static Plan bigPool(Sizes sizes) {
    Traffic counts =
        sizes.atRate("counts", "/report?count=" + Catalogue.ITEMS, 600 * Sizes.PROCESSORS);
    return Plan.of(sizes, counts)
        .after(counts.withRate(50 * Sizes.PROCESSORS))
        .on(setup -> setup.withPool(Sizes.BIG_POOL * sizes.pool()))
        .byHand(ByHand.partOfPool("/report", 2 * Sizes.PROCESSORS))
        .expecting(ofByHand(Scenario.BIG_POOL, counts, 0.9), p99(counts, 150));
  }

  static Plan quickSurge(Sizes sizes) {
    return Healthy.quick(sizes, Healthy.productPages(sizes).withRate(1500 * Sizes.PROCESSORS))
        .expecting(ofBare(Scenario.QUICK_LOOP, 0.9));
  }

  static Plan cold(Sizes sizes) {
    return Plan.of(sizes, sizes.orders(3).stoppingAt(Duration.ofSeconds(6)))
        .cold()
        .expecting(ofCapacity(Scenario.COLD, 0.95));
  }

  static Plan retries(Sizes sizes) {
    return Plan.of(sizes, sizes.orders(1.5).withRetries(3))
        .expecting(ofCapacity(Scenario.RETRIES, 0.9));
  }

  static Plan tenants(Sizes sizes) {
    Traffic paying = sizes.traffic("paying", "/order", 0.4).withClients(1);
    return Plan.of(sizes, paying, sizes.traffic("others", "/order", 4))
        .after(paying, sizes.traffic("others", "/order", 0.25))
        .on(
            setup ->
                setup.withMoreRules(
                    "groups.paying { key = account, values = [paying0], priority = critical }"))
        .expecting(served(paying, 0.99), ofCapacity(Scenario.TENANTS, 0.9));
  }
}
