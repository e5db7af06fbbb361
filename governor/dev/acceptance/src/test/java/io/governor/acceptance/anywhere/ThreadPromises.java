package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.anywhere.host.Container;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The filter with no number written, in a container of about {@link #THREADS} threads. */
interface ThreadPromises extends OnSite {
  int THREADS = Container.THREADS;

  String NO_NUMBERS =
      """
      limits.paced { key = address, rate = "2/s", burst = 100, algorithm = leaky-bucket }
      bulkheads.one { max = 1, wait = 1min }
      routes = [
        { match = "GET /app/health", exempt = true }
        { match = "/app/one", bulkhead = one }
        { match = "/app/paced", limits = [paced] }
      ]
      """;

  /** Jetty keeps a few for itself. */
  @Test
  default void filterFindsOutHowManyThreadsTheContainerHas() {
    site().get("/health");

    assertThat(site().admin.metric("governor_server_budget", "\"threads\""))
        .isBetween(THREADS - 8.0, (double) THREADS);
  }

  @Test
  @Tag("matrix")
  @Order(Promises.AFTER_THE_EDIT + 6)
  default void waitersMayTakeEveryThreadInABurstAndTheRestQueueInSight() {
    site().change(NO_NUMBERS + "filter.max-waiting = auto");
    var holder = site().begin("/one?sleep=3000&tag=stall");
    Http.eventually(() -> site().count("stall") == 1);
    var burst = atOnce(60, "/one");
    Http.eventually(() -> site().admin.metric("governor_server_used", "\"backlog\"") > 0);

    assertThat(holder.join().statusCode()).isEqualTo(200);
    assertThat(statuses(burst)).containsOnly(200);
  }

  @Test
  @Tag("matrix")
  @Order(Promises.AFTER_THE_EDIT + 7)
  default void overloadIsRefusedAndNotLeftToQueueInTheContainer() throws InterruptedException {
    site().change(NO_NUMBERS);
    var requests = new ArrayList<CompletableFuture<HttpResponse<String>>>();

    // The container can serve fewer than 25 of these a second, and is asked for up to 100.
    while (requests.size() < 1000 && requests.stream().noneMatch(ThreadPromises::isRefused)) {
      requests.add(site().begin("/page?sleep=1000"));
      Thread.sleep(10);
    }

    assertThat(requests.size()).isLessThan(1000);
    assertThat(statuses(requests)).containsOnly(200, 503);
    assertThat(requests)
        .filteredOn(ThreadPromises::isRefused)
        .allMatch(refusal -> refusal.join().body().contains("\"layer\":\"bulkhead\""));
  }

  @Test
  @Tag("matrix")
  @Order(Promises.AFTER_THE_EDIT + 8)
  default void limitsDelaysTakeOnlyAQuarterOfTheThreads() {
    site().change(NO_NUMBERS);
    int quarter = (int) site().admin.metric("governor_server_budget", "\"threads\"") / 4;

    var delayed = atOnce(2 * THREADS, "/paced");

    Http.eventually(() -> answered(delayed) > THREADS);
    assertThat(site().waiting()).isLessThanOrEqualTo(quarter);
    assertThat(statuses(delayed)).contains(200, 503);
  }

  private static boolean isRefused(CompletableFuture<HttpResponse<String>> request) {
    return request.isDone() && request.join().statusCode() == 503;
  }
}
