package io.governor.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.governor.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoadGeneratorTest {
  private static final Duration LENGTH = Duration.ofMillis(200);

  private HttpServer server;
  private LoadGenerator generator;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
    server.createContext("/large", answering(200, 300_000));
    server.createContext("/refused", answering(429, 1));
    server.createContext("/broken", answering(500, 1));
    server.start();
    generator = new LoadGenerator(server.getAddress().getPort());
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void everyRequestIsCountedUnderItsOutcome() {
    List<Result> results =
        generator.run(
            Duration.ZERO, List.of(patient("/large"), patient("/refused"), patient("/broken")));

    assertThat(results.get(0).served()).isPositive().isEqualTo(results.get(0).sent());
    assertThat(results.get(1).refused()).isPositive().isEqualTo(results.get(1).sent());
    assertThat(results.get(2).failed()).isPositive().isEqualTo(results.get(2).sent());
  }

  @Test
  void eachClientHasItsOwnAccountAndAddress() {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    server.createContext(
        "/who",
        exchange -> {
          var headers = exchange.getRequestHeaders();
          seen.add(
              String.join(
                  " ",
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  headers.getFirst("X-User"),
                  headers.getFirst("X-Forwarded-For")));
          answering(200, 1).handle(exchange);
        });

    generator.run(
        Duration.ZERO,
        patient("").withMethod("POST").withClients(2).withTarget(client -> "/who/" + client));

    assertThat(seen).containsOnly("POST /who/0 test0 198.18.0.0", "POST /who/1 test1 198.18.0.1");
  }

  @Test
  void silentServerSlowsNoArrivalAndItsClientsHangUp() throws IOException {
    long sentToAQuickServer = generator.run(Duration.ZERO, patient("/refused")).sent();
    try (var silent = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress())) {
      Traffic traffic = patient("/").withPatience(Duration.ofMillis(50));

      Result result = new LoadGenerator(silent.getLocalPort()).run(Duration.ZERO, traffic);

      assertThat(result.late()).isEqualTo(sentToAQuickServer).isEqualTo(result.sent());
      assertThat(result.p99Millis()).isNaN();
    }
  }

  @Test
  void closedPortFailsEveryRequestAndSettlingIsNotCounted() {
    var nowhere = new LoadGenerator(Ports.free());
    Traffic traffic = Traffic.of("test", "/", 5_000, LENGTH).withPatience(Duration.ofMinutes(1));

    Result result = nowhere.run(Duration.ofMillis(100), traffic);

    assertThat(result.failed()).isEqualTo(result.sent()).isBetween(430L, 570L);
    assertThat(result.seconds()).isEqualTo(0.1);
  }

  @Test
  void eachUserOfAClosedLoopHasOneRequestUnderWay() throws IOException {
    try (var silent = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress())) {
      Traffic users = patient("/").inClosedLoop(7).withPatience(LENGTH);

      Result result = new LoadGenerator(silent.getLocalPort()).run(Duration.ZERO, users);

      assertThat(result.sent()).isEqualTo(7);
    }
  }

  @Test
  void userOfAClosedLoopAsksAgainAfterAnAnswerAndForANewPath() {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    Traffic user = noting(seen, 200).inClosedLoop(1).stoppingAt(Duration.ofSeconds(2));

    Result result = generator.run(Duration.ZERO, user);

    assertThat(result.served()).isGreaterThan(1).isEqualTo(seen.size());
  }

  @Test
  void refusedRequestIsRetriedUnchangedAndNoMoreOftenThanAllowed() {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    // The first arrival comes at the start, and at this rate the second would come hours later.
    Traffic one = noting(seen, 503).withRate(1e-5).withRetries(3).stoppingAt(Duration.ofMinutes(1));

    assertThat(generator.run(Duration.ZERO, one).refused()).isEqualTo(4);
    assertThat(seen).hasSize(1);
  }

  @Test
  void servedRequestIsNotRetried() {
    Traffic one = patient("/large").withRate(1e-5).withRetries(3).stoppingAt(Duration.ofMinutes(1));

    assertThat(generator.run(Duration.ZERO, one).sent()).isEqualTo(1);
  }

  @Test
  void timelineHoldsTheSettlingRequestsApartFromTheCountedOnes() {
    long all = generator.run(Duration.ZERO, patient("/refused")).sent();
    Duration settle = LENGTH.dividedBy(2);

    Result result = generator.run(settle, patient("/refused"));

    assertThat(result.timeline()).containsOnlyKeys(Duration.ZERO, settle);
    assertThat(result.timeline().get(settle).refused()).isEqualTo(result.sent());
    assertThat(result.timeline().get(Duration.ZERO).refused()).isEqualTo(all - result.sent());
  }

  /** Traffic to random paths, which the server notes and answers with this status. */
  private Traffic noting(Set<String> seen, int status) {
    server.createContext(
        "/noted",
        exchange -> {
          seen.add(exchange.getRequestURI().toString());
          answering(status, 1).handle(exchange);
        });
    return patient("").withRandomTarget(random -> "/noted/" + random.nextLong());
  }

  private static Traffic patient(String path) {
    return Traffic.of("test", path, 100, LENGTH).withPatience(Duration.ofMinutes(1));
  }

  private static HttpHandler answering(int status, int length) {
    return exchange -> {
      try (exchange) {
        exchange.sendResponseHeaders(status, length);
        exchange.getResponseBody().write(new byte[length]);
      }
    };
  }
}
