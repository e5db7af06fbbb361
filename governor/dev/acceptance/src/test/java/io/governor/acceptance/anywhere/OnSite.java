package io.governor.acceptance.anywhere;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a group of promises needs of the test class that mixes it in. */
interface OnSite {
  Site site();

  /** Whether a request that waits holds a thread here. */
  boolean blocksToWait();

  /** The header with which a member logs in. */
  default String[] as(String user) {
    String login = Base64.getEncoder().encodeToString((user + ":tea").getBytes(UTF_8));
    return new String[] {"Authorization", "Basic " + login};
  }

  default List<CompletableFuture<HttpResponse<String>>> atOnce(int requests, String path) {
    return Stream.generate(() -> site().begin(path)).limit(requests).toList();
  }

  default List<Integer> inTurn(int requests, String path, String... headers) {
    return Stream.generate(() -> site().status(path, headers)).limit(requests).toList();
  }

  default long answered(List<CompletableFuture<HttpResponse<String>>> requests) {
    return requests.stream().filter(CompletableFuture::isDone).count();
  }

  default List<Integer> statuses(List<CompletableFuture<HttpResponse<String>>> requests) {
    return requests.stream().map(request -> request.join().statusCode()).sorted().toList();
  }

  /** Fetches a hidden path for one of the site's paths. */
  default String passFor(String path) {
    String answer = site().post("/.governor/gates/sale?path=/app" + path, "").body();
    return Pattern.compile("\"path\":\"/app([^\"]+)\"")
        .matcher(answer)
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(answer))
        .group(1);
  }
}
