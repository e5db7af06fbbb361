package io.governor.core.admission;

import static io.governor.core.admission.Site.WAITS;
import static io.governor.core.admission.Site.get;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.admission.Site.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The numbers that a conf writes belong to its routes, and only a reload changes them. */
class WrittenBoundsTest {
  @Test
  void reloadThatChangesNothingLeavesARoutesMaxInForce() {
    String conf =
        """
        bulkheads.db.max = 20
        routes = [{ match = "/report", bulkhead = db, max = 2, queue = 10, wait = 1min }]
        """;
    var site = new Site(conf);
    List<Visit> reports = site.begin(12, get("/report"));
    site.reload(conf + "# A comment.");
    site.time.advance(ofSeconds(1));

    assertThat(running(reports)).isEqualTo(2);
    site.reload(conf.replace("max = 2,", "max = 5,"));
    assertThat(running(reports)).isEqualTo(5);
    site.reload(conf.replace("max = 2,", ""));
    assertThat(running(reports)).isEqualTo(12);
  }

  @Test
  void maxOfOneRouteAndReserveOfAWiderOneStayApart() {
    String conf =
        """
        bulkheads.db.max = 20
        routes = [
          { match = "/api/report", max = 2, wait = 1min }
          { match = "/api/*", bulkhead = db, reserve = 4 }
        ]
        """;
    var site = new Site(conf);
    List<Visit> reports = site.begin(12, get("/api/report"));
    assertThat(site.send(get("/api/x")).status()).isEqualTo(200);
    assertThat(running(reports)).isEqualTo(2);

    var other = new Site(conf);
    other.begin(3, get("/api/x"));
    assertThat(other.begin(get("/api/report")).status()).isEqualTo(200);
  }

  @Test
  void reserveThatIsRemovedWhileARequestIsDelayedIsGone() {
    String conf =
        """
        bulkheads.db { max = 4, wait = 0s }
        limits.pace { algorithm = leaky-bucket, rate = "1/s", burst = 5 }
        routes = [
          { match = "/order", bulkhead = db, limits = pace, reserve = 4 }
          { match = "/*", bulkhead = db }
        ]
        """;
    var site = new Site(conf);
    site.send(get("/order"));
    Visit delayed = site.begin(get("/order"));
    assertThat(List.of(delayed, site.send(get("/a"))))
        .map(Visit::status)
        .containsExactly(WAITS, 503);

    site.reload(conf.replace(", reserve = 4", ""));
    site.time.advance(ofSeconds(1));
    assertThat(delayed.status()).isEqualTo(200);
    delayed.end();
    assertThat(site.begin(4, get("/a"))).map(Visit::status).containsOnly(200);
  }

  @Test
  void requestThatALimitDelaysAfterItsLoginHoldsNoPermit() {
    var site =
        new Site(
            """
            clients.account = "session:user"
            bulkheads.db { max = 20, wait = 0s }
            limits.pace { key = account, algorithm = leaky-bucket, rate = "1/s", burst = 30 }
            routes = [{ match = "/*", bulkhead = db, limits = pace }]
            """);
    List<Visit> visits =
        Stream.generate(() -> site.begin(get("/")).signIn("ana")).limit(30).toList();

    assertThat(visits).map(Visit::status).containsOnly(200, WAITS);
    assertThat(site.permitsHeld()).isEqualTo(1);
    assertThat(site.begin(get("/")).signIn("bo").status()).isEqualTo(200);
    site.time.advance(ofSeconds(2));
    assertThat(running(visits)).isEqualTo(3);
    assertThat(site.permitsHeld()).isEqualTo(4);
  }

  @Test
  void oneLimitsLineLeavesPlacesForOtherRoutes() {
    var site =
        new Site(
            """
            bulkheads.db.max = 1
            limits.pace { algorithm = leaky-bucket, rate = "10/s", burst = 5000 }
            routes = [{ match = "/paced", limits = pace }, { match = "/other", bulkhead = db }]
            """);
    assertThat(site.begin(2000, get("/paced"))).map(Visit::status).contains(WAITS, 429);

    assertThat(site.begin(10, get("/other"))).map(Visit::status).containsOnly(200, WAITS);
  }

  @Test
  void asyncRequestsHoldNoThreadButKeepAWrittenPermit() {
    var site = new Site("routes = [{ match = \"/few\", max = 2, wait = 0s }]");
    for (int i = 0; i < 1000; i++) {
      Visit poll = site.begin(get("/poll"));
      assertThat(poll.status()).isEqualTo(200);
      poll.admission.leaveThread(true);
    }
    assertThat(site.send(get("/page")).status()).isEqualTo(200);

    site.begin(2, get("/few")).forEach(visit -> visit.admission.leaveThread(true));
    assertThat(site.send(get("/few")).status()).isEqualTo(503);
  }

  @ParameterizedTest
  @CsvSource({
    "/a, paying, 1",
    "/a, nobody, 2",
    "/a, free, 3",
    "/critical, free, 1",
    "/normal, free, 2",
    "/low, paying, 3"
  })
  void higherPriorityOfRouteAndGroupWinsButALowRouteStaysLow(
      String path, String tenant, int place) {
    var site =
        new Site(
            """
            bulkheads.workers.max = 1
            groups.paying { key = "header:Tenant", values = [paying], priority = critical }
            groups.free { key = "header:Tenant", values = [free], priority = low }
            routes = [
              { match = "/critical", priority = critical }
              { match = "/normal", priority = normal }
              { match = "/low", priority = low }
            ]
            """);
    Visit holder = site.begin(get("/"));
    var served = new ArrayList<Visit>();
    List<Visit> waiters =
        new ArrayList<>(
            List.of(
                site.begin(get("/low")), site.begin(get("/normal")), site.begin(get("/critical"))));
    site.time.advance(ofMillis(1));
    Visit asked = site.begin(get(path).with("Tenant", tenant));
    waiters.add(asked);
    for (Visit waiter : waiters) {
      var unused = waiter.decided.thenRun(() -> served.add(waiter));
    }
    holder.end();
    for (int i = 0; i < 3; i++) {
      served.get(i).end();
    }

    assertThat(served.indexOf(asked)).isEqualTo(place);
  }

  private static long running(List<Visit> visits) {
    return visits.stream().filter(visit -> visit.status() == 200).count();
  }
}
