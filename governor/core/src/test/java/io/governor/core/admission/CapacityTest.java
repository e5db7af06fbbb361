package io.governor.core.admission;

import static io.governor.core.admission.Site.WAITS;
import static io.governor.core.admission.Site.get;
import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.admission.Site.Visit;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CapacityTest {
  @Test
  void writtenSizesAreExact() {
    assertThat(site("max = 2, queue = 3").begin(10, get("/a")))
        .map(Visit::status)
        .containsExactly(200, 200, WAITS, WAITS, WAITS, 503, 503, 503, 503, 503);
    assertThat(site("max = 2, queue = 0").begin(4, get("/a")))
        .map(Visit::status)
        .containsExactly(200, 200, 503, 503);
  }

  @Test
  void waitersWhoseTimeIsUpAreRefusedAndTheNextRequestEntersAtOnce() {
    Site site = site("max = 1, wait = 500ms");
    Visit holder = site.begin(get("/a"));
    List<Visit> waiters = site.begin(5, get("/a"));
    site.time.advance(ofMillis(499));
    assertThat(waiters).map(Visit::status).containsOnly(WAITS);
    site.time.advance(ofMillis(1));
    holder.end();

    assertThat(waiters).map(Visit::status).containsOnly(503);
    assertThat(waiters.get(0).header("Retry-After")).isEqualTo("1");
    assertThat(waiters.get(0).body()).contains("\"layer\":\"bulkhead\",\"rule\":\"db\"");
    assertThat(site.holdsNothing()).isTrue();
    assertThat(site.begin(get("/a")).status()).isEqualTo(200);
  }

  @Test
  void waiterThatLeavesAndHolderThatEndsTwiceLoseNothing() {
    Site site = site("max = 1, queue = 3");
    List<Visit> visits = site.begin(4, get("/a"));
    visits.get(1).end();
    visits.get(0).end();
    visits.get(0).end();
    assertThat(visits.subList(2, 4)).map(Visit::status).containsExactly(200, WAITS);
    visits.forEach(Visit::end);
    assertThat(site.holdsNothing()).isTrue();
  }

  @Test
  void exemptRequestPassesWhenEverythingIsFull() {
    Site site = site("max = 1, queue = 1");
    assertThat(site.begin(3, get("/a"))).map(Visit::status).containsExactly(200, WAITS, 503);
    assertThat(site.begin(3, get("/health"))).map(Visit::status).containsOnly(200);
  }

  @Test
  void freedPermitGoesToCriticalFirstAndLowLast() {
    Site site = site("max = 1, queue = 3");
    Visit holder = site.begin(get("/a"));
    List<Visit> waiters =
        List.of(site.begin(get("/low")), site.begin(get("/a")), site.begin(get("/critical")));
    holder.end();
    assertThat(waiters).map(Visit::status).containsExactly(WAITS, WAITS, 200);
    waiters.get(2).end();
    assertThat(waiters).map(Visit::status).containsExactly(WAITS, 200, 200);
  }

  @Test
  void fullQueueShedsLowFirstAndCriticalLast() {
    Site site = site("max = 1, queue = 2");
    site.begin(get("/a"));
    List<Visit> waiters = List.of(site.begin(get("/a")), site.begin(get("/low")));
    site.begin(get("/critical"));
    assertThat(waiters).map(Visit::status).containsExactly(WAITS, 503);
    assertThat(site.begin(2, get("/critical"))).map(Visit::status).containsExactly(WAITS, 503);
    assertThat(waiters).map(Visit::status).containsOnly(503);
  }

  @Test
  void reserveIsKeptFreeAndMaxBoundsALane() {
    var site =
        new Site(
            """
            bulkheads.db { max = 4, wait = 0s }
            routes = [{ match = "/order", reserve = 2 }, { match = "/report", max = 1 }, { match = "/*", bulkhead = db }]
            """);
    assertThat(site.begin(2, get("/report"))).map(Visit::status).containsExactly(200, 503);
    assertThat(site.begin(2, get("/other"))).map(Visit::status).containsExactly(200, 503);
    assertThat(site.begin(3, get("/order"))).map(Visit::status).containsExactly(200, 200, 503);
  }

  /** Five times the capacity of 500 a second, spread so thin that no lane alone looks busy. */
  @Test
  void surgeOverAThousandRoutesKeepsTheQueueShort() {
    String routes =
        IntStream.range(0, 1000)
            .mapToObj("{ match = \"/%d\", bulkhead = db }"::formatted)
            .collect(joining(","));
    var site = new Site("bulkheads.db.max = 5, routes = [" + routes + "]");
    var random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      site.time.advanceNanos(400_000);
      Visit visit = site.begin(get("/" + random.nextInt(1000)));
      var unused = visit.decided.thenRun(() -> site.time.after(10_000_000, visit::end));
    }
    assertThat(site.waitSlots.taken()).isBetween(1, 64);
  }

  private static Site site(String bulkhead) {
    return new Site(
        """
        bulkheads.db { %s }
        routes = [
          { match = "/low", bulkhead = db, priority = low }
          { match = "/critical", bulkhead = db, priority = critical }
          { match = "/*", bulkhead = db }
          { match = "/health", exempt = true }
        ]
        """
            .formatted(bulkhead));
  }
}
