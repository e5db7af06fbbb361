package io.governor.bench.overload;

import static io.governor.bench.report.Target.figure;
import static io.governor.bench.report.Target.percent;

import io.governor.bench.app.Work;
import io.governor.bench.load.Result;
import io.governor.bench.load.Traffic;
import io.governor.bench.server.Setup;
import io.governor.core.conf.Words;
import java.time.Duration;
import java.util.List;

/** The columns of the overload table: what each sends, and which figures it shows. */
enum Scenario {
  CALM,
  SURGE,
  BURST,
  FLOOD,
  SLOWDOWN,
  NEIGHBOUR,
  ROOMY,
  POOLLESS,
  PRIORITY,
  HIDDEN_POOL,
  PROCESSOR_BOUND;

  static final int SLOWDOWN_FACTOR = 4;

  Plan plan(Sizes sizes) {
    int query = sizes.queryMillis();
    Plan calm = Plan.of(sizes, sizes.orders(Sizes.CALM));
    return switch (this) {
      case CALM -> calm;
      case SURGE, HIDDEN_POOL -> Plan.of(sizes, sizes.orders(Sizes.SURGE));
      case BURST ->
          Plan.of(
                  sizes,
                  Traffic.of(
                      "orders", "/order", 4 * sizes.idealPerSecond(), Duration.ofMillis(100)))
              .countedFromTheStart();
      case FLOOD ->
          Plan.of(
              sizes,
              sizes.traffic("people", "/order", 0.25),
              sizes.traffic("scripts", "/order", 2.5).withClients(20));
      case SLOWDOWN -> calm.suddenly(Work.querying(SLOWDOWN_FACTOR * query));
      case NEIGHBOUR ->
          Plan.of(
              sizes,
              sizes.orders(0.25),
              sizes.traffic("pages", "/page", 0.25),
              sizes.traffic("reports", "/report", 0.1));
      case ROOMY -> calm.always(new Work(query, 4 * query, 0, 0));
      // These pages have nothing to do with the pool, so their rate does not follow its size.
      case POOLLESS ->
          Plan.of(sizes, Traffic.of("pages", "/page", 1300, sizes.length()))
              .always(new Work(query, 0, 0, 100));
      case PRIORITY ->
          Plan.of(
              sizes, sizes.traffic("checkouts", "/checkout", 0.5), sizes.orders(Sizes.SURGE - 0.5));
      case PROCESSOR_BOUND -> processorBound(sizes);
    };
  }

  Setup adapt(Setup standard) {
    return switch (this) {
      case HIDDEN_POOL, PROCESSOR_BOUND -> standard.withOwnPool();
      case PRIORITY -> standard.withRules(Scenario::withCriticalCheckout);
      default -> standard;
    };
  }

  String heading() {
    return this
        + switch (this) {
          case CALM, PRIORITY -> ", share (p99 ms)";
          case BURST, ROOMY, POOLLESS -> ", share";
          case FLOOD -> ", people / served in all";
          case NEIGHBOUR -> ", orders (p99 ms) / pages / reports";
          case SURGE, SLOWDOWN, HIDDEN_POOL, PROCESSOR_BOUND -> ", served (p99 ms)";
        };
  }

  String figures(Cell cell) {
    Result main = cell.main();
    String share = percent(main.share());
    String p99 = main.served() == 0 ? "" : " (" + figure(main.p99Millis()) + ")";
    List<Result> all = cell.results();
    return switch (this) {
      case CALM, PRIORITY -> share + p99;
      case BURST, ROOMY, POOLLESS -> share;
      case FLOOD -> share + " / " + figure(cell.servedPerSecond());
      case NEIGHBOUR ->
          String.join(
              " / ",
              share + p99,
              percent(all.get(1).share()),
              figure(all.get(2).servedPerSecond()));
      case SURGE, SLOWDOWN, HIDDEN_POOL, PROCESSOR_BOUND -> figure(main.servedPerSecond()) + p99;
    };
  }

  @Override
  public String toString() {
    return Words.of(this);
  }

  private static Plan processorBound(Sizes sizes) {
    int computeMillis = Math.max(1, sizes.queryMillis() / 2);
    double idealPerSecond = Runtime.getRuntime().availableProcessors() * 1000.0 / computeMillis;
    // Calm is lower than elsewhere: the compiler and the load generator need the processors too.
    return Plan.of(
            sizes, Traffic.of("orders", "/order", Sizes.SURGE * idealPerSecond, sizes.length()))
        .always(new Work(0, 0, computeMillis, 0))
        .calmAt(idealPerSecond / 2);
  }

  private static String withCriticalCheckout(String bulkhead) {
    return Setup.standardRules(bulkhead)
        + "routes += { match = \"/checkout\", bulkhead = %s, priority = critical }"
            .formatted(bulkhead);
  }
}
