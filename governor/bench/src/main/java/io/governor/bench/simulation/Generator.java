package io.governor.bench.simulation;

import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.conf.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;

/**
 * Draws a workload from a seed: an application, its calm traffic, and a fault in mid-run.
 *
 * <p>The application has a pool of 2 to 200, which one in ten hides from Governor, and 1 to 50
 * routes. Requests take 0.2 ms to 10 s: constant, log-normal, two-peaked, or with a rare heavy one.
 * Routes may compute, call outside, download or wait async.
 *
 * <p>Calm traffic uses 20 to 85% of the tightest resource, in an open or a closed loop, with or
 * without retries. A client hangs up once its answer is 1 or 5 s later than its own work and the
 * route's usual time explain.
 *
 * <p>The fault is a burst, a stall, a surge, a slow query, database or outside service, a hot row,
 * costly clients, scripts, or a flood of work for the processors or the heap.
 */
final class Generator {
  /** Larger workloads are drawn again, so that a thousand can be judged in minutes. */
  private static final int MOST_CALM_REQUESTS = 20_000;

  /** The run's parts, in units of a second or of the slowest route's time. */
  private static final int CALM = 6;

  private static final int SETTLING = 3;
  private static final int FAULT = 10;
  private static final int AFTERWARDS = 4;

  private static final double LONG_PATIENCE = 5;

  enum Fault {
    NONE,
    BURST,
    STALL,
    SURGE,
    SURGE_OF_ALL,
    SLOW_QUERY,
    SLOW_DATABASE,
    SLOW_VENDOR,
    HOT_ROW,
    COSTLY_CLIENTS,
    SCRIPTS,
    PROCESSOR,
    HEAP
  }

  private final SplittableRandom random;
  private final Workload workload;
  private final List<Route> routes;
  private final Fault fault;
  private final Route sick;
  private final double unit;

  private Generator(long seed, int pool, List<Route> routes, SplittableRandom random) {
    this.random = random;
    this.routes = routes;
    unit = unitOf(routes);
    workload = new Workload(seed, pool, (CALM + FAULT + AFTERWARDS) * unit);
    workload.faultFrom = CALM * unit;
    workload.faultUntil = (CALM + FAULT) * unit;
    workload.settling = SETTLING * unit;
    workload.hiddenPool = random.nextDouble() < 0.1;
    fault = oneOf(Fault.values(), random);
    // The first route always has a query.
    Route drawn = routes.get(random.nextInt(routes.size()));
    sick = drawn.work().query() > 0 ? drawn : routes.get(0);
  }

  static Workload draw(long seed) {
    var random = new SplittableRandom(seed);
    int pool = (int) logUniform(2, 201, random);
    while (true) {
      List<Route> routes = routes(pool, random);
      double perSecond = routes.stream().mapToDouble(Route::perSecond).sum();
      if (perSecond * (CALM + FAULT + AFTERWARDS) * unitOf(routes) <= MOST_CALM_REQUESTS) {
        return new Generator(seed, pool, routes, random).build();
      }
    }
  }

  /** Together they use 20 to 85% of the pool, or less if the processors or 200 threads are less. */
  private static List<Route> routes(int pool, SplittableRandom random) {
    double typical = logUniform(0.0005, 3, random);
    var routes = new ArrayList<Route>();
    for (int i = 0, count = (int) logUniform(1, 51, random); i < count; i++) {
      Work drawn = work(Math.max(0.0002, typical * logUniform(0.1, 10, random)), i == 0, random);
      Work work = drawn.times(Math.min(1, Route.LONGEST_SECONDS / drawn.threadSeconds()));
      routes.add(
          new Route(
              random.nextDouble() < 0.7 ? "GET" : "POST",
              "/" + (char) ('a' + i / 26) + (char) ('a' + i % 26),
              random.nextBoolean(),
              work,
              oneOf(Route.Spread.values(), random),
              logUniform(0.1, 1, random) / work.threadSeconds()));
    }
    double used =
        Math.max(
            Math.max(demand(routes, Work::query) / pool, demand(routes, Work::compute) / 2),
            demand(routes, Work::threadSeconds) / ThreadLimit.STOCK);
    double scale = random.nextDouble(0.2, 0.85) / used;
    return routes.stream().map(route -> route.at(route.perSecond() * scale)).toList();
  }

  private static Work work(double seconds, boolean needsPool, SplittableRandom random) {
    Work query = Work.ofQuery(seconds).withCompute(logUniform(0.00005, 0.002, random));
    return switch (random.nextInt(needsPool ? 8 : 10)) {
      case 4 -> query.withBefore(seconds * random.nextDouble(4));
      case 5 -> query.withAfter(seconds * random.nextDouble(4));
      case 6 -> query.withQuery(Math.max(0.0002, seconds / 20)).withAfter(seconds);
      case 7 -> query.withAsync(random.nextDouble(1, 8));
      case 8, 9 -> query.withQuery(0).withBefore(seconds);
      default -> query;
    };
  }

  private Workload build() {
    boolean closed = random.nextDouble() < 0.15;
    if (closed) {
      addClosedLoop();
    } else {
      routes.forEach(this::addOpenLoop);
    }
    addFaultyTraffic();
    int retries = random.nextDouble() < 0.15 ? 3 : 0;
    double patience = closed || fault == Fault.STALL || random.nextInt(4) == 0 ? LONG_PATIENCE : 1;
    workload.sources.forEach(source -> source.retries(retries).patience(patience));
    workload.description =
        "%s of %s; %s pool of %d, %d routes, %s loop, %.0f s"
            .formatted(
                Words.of(fault),
                sick.prefix(),
                workload.hiddenPool ? "hidden" : "a",
                workload.pool,
                routes.size(),
                closed ? "closed" : "open",
                workload.seconds);
    return workload;
  }

  private void addOpenLoop(Route route) {
    Work faulty = workInFault(route);
    Source source =
        workload
            .add(route.prefix(), (at, r) -> route.ask(isInFault(at) ? faulty : route.work(), r))
            .perSecond(route.perSecond());
    boolean touched =
        switch (fault) {
          case STALL, SURGE_OF_ALL, SLOW_DATABASE -> true;
          case BURST, SURGE, SLOW_QUERY, SLOW_VENDOR -> route.equals(sick);
          case NONE, HOT_ROW, COSTLY_CLIENTS, SCRIPTS, PROCESSOR, HEAP -> false;
        };
    source.sharesRouteWithFault =
        route.equals(sick) && (fault == Fault.COSTLY_CLIENTS || fault == Fault.SCRIPTS);
    double share = route.perSecond() * workload.costOf(route.work());
    source.modest = !touched && share < 0.5 / (routes.size() + 1);
  }

  /** Each user draws a route for each request. */
  private void addClosedLoop() {
    List<Work> faulty = routes.stream().map(this::workInFault).toList();
    double perSecond = routes.stream().mapToDouble(Route::perSecond).sum();
    double users = demand(routes, Work::seconds) + perSecond * logUniform(0.02, 3, random);
    workload
        .add(
            "users",
            (at, r) -> {
              int index = 0;
              double left = r.nextDouble(perSecond) - routes.get(0).perSecond();
              while (left > 0 && index < routes.size() - 1) {
                left -= routes.get(++index).perSecond();
              }
              Route route = routes.get(index);
              return route.ask(isInFault(at) ? faulty.get(index) : route.work(), r);
            })
        .users((int) Math.min(2000, Math.ceil(users)));
  }

  private Work workInFault(Route route) {
    Work work = route.work();
    if (fault == Fault.SLOW_DATABASE) {
      return work.withQuery(work.query() * new SplittableRandom(workload.seed).nextDouble(1.5, 6));
    }
    double slow = Math.min(30 * unit, work.threadSeconds() * logUniform(3, 3000, random));
    return !route.equals(sick)
        ? work
        : fault == Fault.SLOW_QUERY
            ? work.withQuery(slow)
            : fault == Fault.SLOW_VENDOR ? work.withBefore(slow) : work;
  }

  private void addFaultyTraffic() {
    double load = logUniform(0.3, 5, random);
    double from = workload.faultFrom;
    switch (fault) {
      case BURST ->
          workload
              .add("burst", (at, r) -> sick.ask(r))
              .perSecond(rateFor(sick.work(), load * 2))
              .between(from, from + 0.1);
      case STALL -> {
        workload.stallFrom = from;
        workload.stallUntil = from + random.nextDouble(0.3, 2.7);
      }
      case SURGE -> addInFault("surge", (at, r) -> sick.ask(r), rateFor(sick.work(), load));
      case SURGE_OF_ALL ->
          routes.forEach(
              route ->
                  addInFault(
                      "surge " + route.prefix(),
                      (at, r) -> route.ask(r),
                      route.perSecond() * load));
      case HOT_ROW -> {
        Work buy = Work.ofQuery(logUniform(0.002, 0.05, random) * unit);
        var items = new Route("POST", "/items", true, buy, Route.Spread.CONSTANT, 0);
        workload
                .add("items", (at, r) -> items.ask(r))
                .perSecond(rateFor(buy, 0.1 / (routes.size() + 1)))
                .modest =
            true;
        var hot = new Source.Ask("POST", "/items/77", buy.locking(77), buy.seconds());
        addInFault("hot item", (at, r) -> hot, 4 * load / buy.query());
      }
      case COSTLY_CLIENTS -> {
        Work costly = sick.work().withQuery(Math.min(3 * unit, sick.work().threadSeconds() * 80));
        addInFault("costly", (at, r) -> sick.ask(costly, r), rateFor(costly, load))
            .clients(random.nextInt(1, 1 + workload.pool));
      }
      case SCRIPTS ->
          addInFault("scripts", (at, r) -> sick.ask(r), rateFor(sick.work(), load))
              .clients(random.nextInt(1, 21));
      case PROCESSOR -> {
        Work render = Work.NOTHING.withCompute(logUniform(0.002, 0.2, random) * unit);
        addInFault("renders", (at, r) -> Source.Ask.get("/render", render), rateFor(render, load));
      }
      case HEAP -> {
        Work export =
            Work.NOTHING
                .holding(workload.heapBytes / random.nextInt(20, 200))
                .withAfter(0.6 * unit);
        double fitting =
            (double) workload.heapBytes / (double) export.heldBytes() / export.seconds();
        addInFault("exports", (at, r) -> Source.Ask.get("/export", export), load * fitting);
      }
      case NONE, SLOW_QUERY, SLOW_DATABASE, SLOW_VENDOR -> {}
    }
  }

  private Source addInFault(String name, Source.Asks asks, double perSecond) {
    double affordable = 3 * MOST_CALM_REQUESTS / (FAULT * unit);
    return workload
        .add(name, asks)
        .perSecond(Math.min(perSecond, affordable))
        .between(workload.faultFrom, workload.faultUntil);
  }

  /** The rate at which the work would use so many times what the machine has. */
  private double rateFor(Work work, double load) {
    return load / workload.costOf(work);
  }

  private boolean isInFault(double at) {
    return at >= workload.faultFrom && at < workload.faultUntil;
  }

  private static double unitOf(List<Route> routes) {
    return Math.max(1, routes.stream().mapToDouble(r -> r.work().threadSeconds()).max().orElse(0));
  }

  private static double demand(List<Route> routes, ToDoubleFunction<Work> part) {
    return routes.stream().mapToDouble(r -> r.perSecond() * part.applyAsDouble(r.work())).sum();
  }

  private static <T> T oneOf(T[] choices, SplittableRandom random) {
    return choices[random.nextInt(choices.length)];
  }

  static double logUniform(double least, double most, SplittableRandom random) {
    return Math.exp(random.nextDouble(Math.log(least), Math.log(most)));
  }
}
