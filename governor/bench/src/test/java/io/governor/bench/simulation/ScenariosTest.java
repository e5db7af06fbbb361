package io.governor.bench.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.admin.SimulatedDashboard;
import io.governor.bench.simulation.Source.Ask;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The bench's scenarios on a virtual clock, with no routes, on pools and queries of three sizes.
 * Each also checks what the dashboard says of it.
 */
@ParameterizedClass
@CsvSource({"20, 0.010", "8, 0.025", "50, 0.040"})
class ScenariosTest {
  private static final double ONSET = 4;
  private static final double SETTLED = ONSET + 3;
  private static final double END = SETTLED + 5;

  private enum Blamed {
    POOL("pool main", "Pool main (is full|keeps its last connections for quicker requests)"),
    THREADS("threads", "The server (is out of threads|keeps its last threads)"),
    PROCESSORS("processors", "The server is out of processor time"),
    HEAP("heap", "The server is short of heap"),
    DATABASE("contention main", "Database main serves no more with more connections"),
    APPLICATION("contention workers", "A pool of the application's own (is full|keeps its last)");

    final String incident;
    final String sentence;

    Blamed(String incident, String sentence) {
      this.incident = incident;
      this.sentence = sentence;
    }
  }

  private final int pool;
  private final double query;
  private final double capacity;
  private final Workload workload;
  private Run run;
  private String sentence;
  private List<String> incidents;

  ScenariosTest(int pool, double query) {
    this.pool = pool;
    this.query = query;
    capacity = pool / query;
    workload = new Workload(7, pool, END);
  }

  @ParameterizedTest
  @ValueSource(doubles = {5, 2})
  void surgeIsServedAtCapacityAndPromptly(double load) {
    orders(0.7).between(0, ONSET);
    Source surge = orders(load).between(ONSET, END);
    run();

    assertThat(perSecond(surge)).isGreaterThan(0.95 * capacity);
    assertThat(p99(surge, SETTLED)).isLessThan(3 * query);
    assertBlames(Blamed.POOL, "GET /order");
  }

  @Test
  void calmTrafficIsServedInFullTwoSecondsAfterASurge() {
    Source calm = orders(0.8);
    orders(4).between(ONSET, SETTLED);
    run();

    assertThat(share(calm, SETTLED + 2)).isEqualTo(1);
    assertThat(sentence).startsWith("Serving ");
    assertThat(incidents).containsExactly("pool main");
  }

  @Test
  void burstIsAbsorbed() {
    orders(0.7).between(0, ONSET);
    Source burst = orders(4.3).between(SETTLED, SETTLED + 0.1);
    run();

    assertThat(share(burst, 0)).isEqualTo(1);
    assertThat(incidents).isEmpty();
  }

  @Test
  void peopleAreServedThroughAFloodOfScripts() {
    peopleAreServedThroughAFlood(Blamed.POOL);
  }

  private void peopleAreServedThroughAFlood(Blamed resource) {
    Source people = orders(0.26);
    Source scripts = orders(2.6).clients(20).between(ONSET, END);
    run();

    assertThat(share(people, SETTLED)).isGreaterThan(0.995);
    assertThat(perSecond(people) + perSecond(scripts)).isGreaterThan(0.95 * capacity);
    assertBlames(resource, "GET /order from very busy clients, such as 10.1.");
  }

  @Test
  void slowNeighbourLeavesOrdersAlone() {
    Source orders = orders(0.26);
    Source reports = add("/report", Work.ofQuery(0.5), 10 * pool).between(ONSET, END);
    run();

    assertThat(share(orders, 0)).isEqualTo(1);
    assertThat(p99(orders, SETTLED)).isLessThan(3 * query);
    assertThat(perSecond(reports)).isGreaterThan(0.8 * pool);
    assertBlames(Blamed.POOL, "GET /report");
    assertThat(sentence).startsWith("Pool main keeps its last connections for quicker requests");
  }

  @Test
  void timeOutsideTheDatabaseDoesNotCountAgainstThePool() {
    Source before = add("/before", Work.ofQuery(query).withBefore(4 * query), 0.4 * capacity);
    Source after = add("/after", Work.ofQuery(query).withAfter(4 * query), 0.4 * capacity);
    Source downloads = add("/download", Work.ofQuery(0.002).withAfter(12), 10);
    Source polls = add("/poll", Work.ofQuery(0.002).withAsync(8), 100);
    run();

    assertThat(List.of(before, after, downloads, polls)).allMatch(source -> share(source, 0) == 1);
    assertThat(incidents).isEmpty();
  }

  @Test
  void usersWhoWaitForTheirAnswersAreAllServed() {
    Source users = add("/order", Work.ofQuery(5 * query), 0).users(8 * pool).patience(5);
    run();

    assertThat(share(users, 0)).isEqualTo(1);
    assertThat(incidents).isEmpty();
  }

  @Test
  void usersWhoComeStraightBackAreServedAgainAfterASurge() {
    Source users = add("/order", Work.ofQuery(query), 0).users(5 * pool).patience(5);
    orders(5).between(1, ONSET);
    run();

    assertThat(share(users, END - 2)).isEqualTo(1);
  }

  @Test
  void stallIsWaitedOut() {
    Source orders = orders(0.2).patience(5);
    workload.stallFrom = ONSET;
    workload.stallUntil = ONSET + 2.5;
    run();

    assertThat(share(orders, 0)).isEqualTo(1);
    assertThat(incidents).isEmpty();
  }

  @Test
  void outsideServiceThatSlowsGetsMoreThreads() {
    Source calls =
        turning("/call", Work.NOTHING.withBefore(0.01), Work.NOTHING.withBefore(0.8), 400);
    run();

    assertThat(share(calls, 0)).isEqualTo(1);
    assertThat(incidents).isEmpty();
  }

  @Test
  void outsideServiceThatHangsLeavesThreadsForTheRest() {
    turning("/call", Work.NOTHING.withBefore(0.02), Work.NOTHING.withBefore(30), 300);
    Source orders = orders(0.26);
    run();

    assertThat(share(orders, 0)).isEqualTo(1);
    assertThat(p99(orders, ONSET)).isLessThan(3 * query);
    assertBlames(Blamed.THREADS, "GET /call");
  }

  @Test
  void queryThatHangsLeavesConnectionsForTheRest() {
    turning("/report", Work.ofQuery(query), Work.ofQuery(30), 0.05 * capacity);
    Source orders = orders(0.26);
    run();

    assertThat(share(orders, 0)).isEqualTo(1);
    assertThat(p99(orders, ONSET)).isLessThan(5 * query);
    assertBlames(Blamed.POOL, "GET /report");
  }

  @Test
  void routeThatLosesItsCacheIsHeldBackAtTheBorrow() {
    Source lists =
        workload
            .add(
                "lists",
                (at, random) ->
                    Ask.get(
                        "/list",
                        Work.ofQuery(at >= ONSET ? 0.5 : random.nextInt(100) == 0 ? query : 0)
                            .withBefore(0.001)))
            .perSecond(0.26 * capacity);
    Source orders = orders(0.26);
    run();

    assertThat(share(orders, 0)).isEqualTo(1);
    assertThat(p99(orders, ONSET)).isLessThan(10 * query);
    assertThat(perSecond(lists)).isGreaterThan(0.8 * pool);
    assertBlames(Blamed.POOL, "GET /list");
  }

  @Test
  void hotRowHurtsOnlyItself() {
    Work buy = Work.ofQuery(query / 2);
    Source others =
        workload
            .add(
                "others",
                (at, random) ->
                    new Ask("POST", "/items/" + random.nextInt(100, 99_999) + "/buy", buy, 0))
            .perSecond(0.26 * capacity);
    Source hot =
        workload
            .add("hot", (at, random) -> new Ask("POST", "/items/77/buy", buy.locking(77), 0))
            .perSecond(1.5 * capacity)
            .between(ONSET, END);
    run();

    assertThat(share(others, 0)).isEqualTo(1);
    assertThat(p99(others, SETTLED)).isLessThan(5 * query);
    assertThat(perSecond(hot)).isGreaterThan(0.85 / buy.query());
    assertBlames(Blamed.DATABASE, "the path /items/77/buy");
  }

  @Test
  void costlyClientsOfOnePathHurtOnlyThemselvesOnceEachHasBeenSeen() {
    Source people = add("/search", Work.ofQuery(query), 0.4 * capacity).clients(400);
    Source hogs =
        add("/search", Work.ofQuery(0.8), 2.5 * pool).clients(5 * pool / 2).between(ONSET, END);
    run();

    assertThat(share(people, END - 2)).isGreaterThan(0.99);
    assertThat(perSecond(hogs)).isGreaterThan(0.35 * pool);
    assertBlames(Blamed.POOL, "GET /search from slow paths or clients, such as /search from 10.1.");
  }

  @Test
  void rendersLeaveProcessorTimeForLightPages() {
    Source renders =
        add("/render", Work.NOTHING.withCompute(7.5 * query), 0.6 / query).between(ONSET, END);
    Source pages = add("/page", Work.NOTHING.withCompute(0.0002), 300);
    run();

    assertThat(share(pages, 0)).isEqualTo(1);
    assertThat(p99(pages, SETTLED)).isLessThan(0.1);
    assertThat(perSecond(renders)).isGreaterThan(0.8 * workload.cores / (7.5 * query));
    assertBlames(Blamed.PROCESSORS, "GET /render");
  }

  @Test
  void exportsNeverExhaustTheHeap() {
    workload.heapBytes = 512 << 20;
    Source exports =
        add("/export", Work.NOTHING.holding(20 << 20).withAfter(0.6), 80).between(ONSET, END);
    Source pages = add("/page", Work.NOTHING.withAfter(0.005), 500);
    var machine = run();

    assertThat(machine.ranOutOfHeap).isFalse();
    assertThat(share(pages, 0)).isEqualTo(1);
    assertThat(p99(pages, ONSET)).isLessThan(0.2);
    assertThat(perSecond(exports)).isGreaterThan(7);
    assertBlames(Blamed.HEAP, "GET /export");
  }

  @Test
  void databaseGetsNoMoreConnectionsThanItCanUse() {
    workload.databaseCores = 2;
    add("/count", Work.ofQuery(0.004), 100).between(0, ONSET);
    Source counts = add("/count", Work.ofQuery(0.004), 1200).between(ONSET, END);
    run();

    assertThat(perSecond(counts)).isGreaterThan(0.9 * 500);
    assertThat(p99(counts, SETTLED)).isLessThan(0.05);
    assertBlames(Blamed.DATABASE, "GET /count");
  }

  @Test
  void hiddenPoolIsServedAtCapacityAndPromptly() {
    workload.hiddenPool = true;
    orders(0.7).between(0, ONSET);
    Source surge = orders(5).between(ONSET, END);
    run();

    assertThat(perSecond(surge)).isGreaterThan(0.9 * capacity);
    assertThat(p99(surge, END - 2)).isLessThan(4 * query);
    assertBlames(Blamed.APPLICATION, "GET /order");
  }

  @Test
  void slowNeighbourInAHiddenPoolLeavesOrdersAlone() {
    workload.hiddenPool = true;
    Source orders = orders(0.26);
    Source reports = add("/report", Work.ofQuery(0.5), 10 * pool).between(ONSET, END);
    run();

    assertThat(share(orders, SETTLED)).isEqualTo(1);
    assertThat(p99(orders, SETTLED)).isLessThan(5 * query);
    assertThat(perSecond(reports)).isGreaterThan(0.8 * pool);
    assertBlames(Blamed.APPLICATION, "GET /report");
  }

  @Test
  void peopleAreServedThroughAFloodOfScriptsInAHiddenPool() {
    workload.hiddenPool = true;
    peopleAreServedThroughAFlood(Blamed.APPLICATION);
  }

  /** A load tool is run twice in a row, and the first run hangs up on all that it has asked. */
  @Test
  void usersWhoAllLeaveAtOnceAreNoOverload() {
    Work page = Work.ofQuery(query);
    add("/page", page, 0).users(15 * pool).patience(5).between(0, ONSET);
    add("/page", page, 1000.0 * pool).patience(0).between(ONSET - 0.005, ONSET);
    Source second = add("/page", page, 0).users(15 * pool).patience(5).between(ONSET, END);
    run();

    assertThat(share(second, 0)).isEqualTo(1);
  }

  @Test
  void payingTenantIsServedInFullAndTheOthersGetTheRest() {
    workload.conf =
        "groups.paying { key = address, values = [\"10.0.0.0/16\"], priority = critical }";
    Source paying = orders(0.4).clients(1).between(0, END - 2);
    Source others = orders(4).between(ONSET, END);
    run();

    assertThat(share(paying, 0)).isEqualTo(1);
    assertThat(perSecond(paying) + perSecond(others)).isGreaterThan(0.95 * capacity);
    assertThat(served(others, END - 1).count()).isGreaterThan((long) (0.9 * capacity));
    assertBlames(Blamed.POOL, "GET /order");
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 40, 1_000_000})
  void crawlerWinsLittleByLookingLikeMany(int pages) {
    Source orders = orders(0.3);
    workload
        .add(
            "crawler",
            (at, random) -> Ask.get("/" + letters(random.nextInt(pages)), Work.ofQuery(query)))
        .perSecond(4 * capacity)
        .between(ONSET, END);
    run();

    assertThat(share(orders, SETTLED)).isGreaterThan(0.99);
    assertBlames(Blamed.POOL, "GET /");
    assertThat(sentence).doesNotContain("/order");
  }

  @Test
  void queryThatSlowsIsPutDownToThePool() {
    turning("/order", Work.ofQuery(query), Work.ofQuery(4 * query), 0.7 * capacity);
    run();

    assertBlames(Blamed.POOL, "GET /order");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void surgeOnAColdServerIsPutDownToThePoolAlsoWithRetries(int retries) {
    orders(2).retries(retries);
    run();

    assertBlames(Blamed.POOL, "GET /order");
  }

  @Test
  void surgeBesideACriticalRouteIsNotPutDownToItsReserve() {
    workload.conf =
        "routes += { match = \"/checkout\", bulkhead = main, priority = critical, reserve = 3 }";
    add("/checkout", Work.ofQuery(query), 0.02 * capacity);
    orders(4).between(ONSET, END);
    run();

    assertBlames(Blamed.POOL, "GET /order");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.0002})
  void surgeOfPagesThatComputeIsPutDownToTheProcessors(double quickQuery) {
    Work page = Work.ofQuery(quickQuery).withCompute(query / 5);
    add("/page", page, 3 * workload.cores / page.compute()).between(ONSET, END);
    run();

    assertBlames(Blamed.PROCESSORS, "GET /page");
  }

  @Test
  void quickLoopHasNoIncident() {
    add("/page", Work.ofQuery(0.0002).withCompute(0.001), 0).users(300).patience(5);
    run();

    assertThat(incidents).isEmpty();
  }

  @Test
  void longTailsAndLongCallsGetNoBlame() {
    var tail = new Route("GET", "/order", false, Work.ofQuery(query), Route.Spread.LOG_NORMAL, 0);
    workload.add("tail", (at, random) -> tail.ask(random)).perSecond(0.5 * capacity);
    add("/call", Work.NOTHING.withBefore(3), 120);
    add("/page", Work.NOTHING.withBefore(0.1), 1300);
    run();

    assertThat(incidents).isEmpty();
    assertThat(sentence).contains("refusing none");
  }

  private Source orders(double load) {
    return add("/order", Work.ofQuery(query), load * capacity);
  }

  private Source add(String path, Work work, double perSecond) {
    return turning(path, work, work, perSecond);
  }

  private Source turning(String path, Work before, Work after, double perSecond) {
    return workload
        .add(
            path,
            (at, random) ->
                Ask.get(
                    path, (at < ONSET ? before : after).times(Route.Spread.CONSTANT.draw(random))))
        .perSecond(perSecond)
        .clients(5000);
  }

  private Machine run() {
    var machine = new Machine(workload);
    var server = new GovernedServer(machine);
    try (var dashboard = new SimulatedDashboard(server.enforcement)) {
      for (int second = 1; second <= END; second++) {
        machine.clock.sleep(second, () -> sentence = dashboard.look());
      }
      run = new Run(machine, server);
      incidents = dashboard.incidents();
    }
    assertThat(server.holdsNothing()).as("every permit is back").isTrue();
    return machine;
  }

  private Stream<Run.Outcome> sent(Source source, double from) {
    return run.between(from, END).filter(outcome -> outcome.source() == source);
  }

  private Stream<Run.Outcome> served(Source source, double from) {
    return sent(source, from).filter(Run.Outcome::isServed);
  }

  private double share(Source source, double from) {
    return Run.servedShare(sent(source, from));
  }

  private double perSecond(Source source) {
    return (double) served(source, SETTLED).count() / (END - SETTLED);
  }

  private double p99(Source source, double from) {
    double[] seconds = served(source, from).mapToDouble(Run.Outcome::seconds).sorted().toArray();
    return seconds[seconds.length * 99 / 100];
  }

  /** The dashboard's last sentence, and its largest incident, name the true resource. */
  private void assertBlames(Blamed resource, String culprit) {
    assertThat(sentence).matches(resource.sentence + ".*").contains("heaviest load is " + culprit);
    assertThat(incidents).first().isEqualTo(resource.incident);
  }

  private static String letters(int number) {
    var letters = new StringBuilder();
    Integer.toString(number).chars().forEach(digit -> letters.append((char) (digit - '0' + 'a')));
    return letters.toString();
  }
}
