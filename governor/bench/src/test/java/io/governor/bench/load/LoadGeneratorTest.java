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
