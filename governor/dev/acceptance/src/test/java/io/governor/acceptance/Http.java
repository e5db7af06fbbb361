package io.governor.acceptance;

import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** An HTTP/1.1 client for one port on loopback. Headers are given as name, value, name, value. */
public final class Http {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port;

  public Http(int port) {
    this.port = port;
  }

  /** Waits, with a generous deadline, for something that is about to happen. */
  public static void eventually(Callable<Boolean> condition) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .until(condition);
  }

  public int port() {
    return port;
  }

  public URI uri(String target) {
    return URI.create("http://127.0.0.1:" + port + target);
  }

  public HttpResponse<String> get(String target, String... headers) {
    return begin("GET", target, "", headers).join();
  }

  public HttpResponse<String> post(String target, String body, String... headers) {
    return begin("POST", target, body, headers).join();
  }

  public int status(String target, String... headers) {
    return get(target, headers).statusCode();
  }

  /** The sum of a meter's series that contain all these texts, such as {@code bulkhead="main"}. */
  public double metric(String name, String... labels) {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
        .filter(line -> Stream.of(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  /** Sends a request without waiting for its answer. */
  public CompletableFuture<HttpResponse<String>> begin(
      String method, String target, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(uri(target))
            .timeout(PATIENCE)
            .method(
                method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return client.sendAsync(request.build(), BodyHandlers.ofString());
  }
}
