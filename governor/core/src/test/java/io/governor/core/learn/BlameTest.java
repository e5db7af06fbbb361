package io.governor.core.learn;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Address;
import io.governor.core.client.Client;
import java.util.HashSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class BlameTest {
  private final Blame blame = new Blame(1, 0);
  private final SplittableRandom random = new SplittableRandom(1);
  private long now;

  @Test
  void pathsThatDifferByAnIdAreOneTemplate() {
    IntStream.range(4000, 4100).forEach(id -> get("/v2/items/" + id));

    assertThat(get("/v2/items/7").match()).isEqualTo("GET /v2/items/{id}");
    assertThat(arrive("HEAD", "/v2/items/8")).isSameAs(get("/v2/items/9"));
    assertThat(arrive("POST", "/v2/items/8")).isNotSameAs(get("/v2/items/9"));
  }

  @Test
  void randomPathsMakeNoTemplatesAndEvictNoBusyOne() {
    IntStream.range(0, 1000).forEach(i -> get("/order"));
    Template orders = get("/order");
    var matches = new HashSet<String>();
    for (int i = 0; i < 50_000; i++) {
      matches.add(get(i % 20 == 0 ? "/order" : "/" + word(Integer.MAX_VALUE)).match());
    }
    assertThat(get("/order")).isSameAs(orders);
    assertThat(matches).containsOnly("GET /*", "GET /order");
  }

  @Test
  void rareFilesAreToldFromAFloodOfPagesByTheirEnding() {
    for (int i = 0; i < 5000; i++) {
      get("/" + word(Integer.MAX_VALUE) + (i % 100 == 0 ? ".css" : ""));
    }

    assertThat(get("/never/seen.css").match()).isEqualTo("GET /*.css");
    assertThat(get("/never/seen").match()).isEqualTo("GET /*");
  }

  @Test
  void pictureWithAnIdIsNotThePageWithThatId() {
    IntStream.range(10, 50)
        .forEach(
            id -> {
              get("/items/" + id);
              get("/items/" + id + ".png");
            });

    assertThat(get("/items/77.png").match()).isEqualTo("GET /items/*.png");
    assertThat(get("/items/77").match()).isEqualTo("GET /items/{id}");
  }

  @Test
  void pathsThatEachRecurAreBoundedAllTheSame() {
    var matches = new HashSet<String>();
    for (int page = 0; page < 5000; page++) {
      String path = "/" + word(30) + "/" + word(1000);
      IntStream.range(0, 20)
          .forEach(i -> matches.add(blame.arrive("GET", path, client(i), 0).template.match()));
    }
    assertThat(matches).hasSizeBetween(100, 2 * 257);
  }

  @Test
  void hotPathStandsOutAmongRandomOnes() {
    for (int i = 0; i < 1000; i++) {
      ask(i % 2 == 0 ? "/items/77" : "/items/" + (100 + i), i);
    }
    assertThat(ask("/items/77", 1).outlier)
        .isEqualTo(new Outlier(Outlier.Kind.HOT_PATH, "/items/77"));
    assertThat(ask("/items/78", 2).outlier).isEqualTo(Outlier.NONE);
  }

  @Test
  void busyAddressStandsOutThoughAFloodOfOthersPassesThroughTheTable() {
    for (int i = 0; i < 60_000; i++) {
      ask("/order", i % 50 == 0 ? 7 : 1000 + i);
    }
    assertThat(ask("/order", 7).outlier.isBusy()).isTrue();
    assertThat(ask("/order", 8).outlier).isEqualTo(Outlier.NONE);
  }

  @Test
  void clientIsSlowOnceARequestOverrunsAndOrdinaryAgainAfterQuickOnes() {
    IntStream.range(100, 200).forEach(client -> ask("/search", client).took(1_000_000, 0));
    ask("/search", 6).isTaking(2_000_000, 0);
    Blame.Entry running = ask("/search", 7);
    running.isTaking(30_000_000, 0);
    assertThat(running.reconsidered()).isEqualTo(Outlier.NONE);

    Blame.Entry next = ask("/search", 7);
    assertThat(next.outlier).isEqualTo(Outlier.SLOW);
    assertThat(running.reconsidered()).isEqualTo(Outlier.SLOW);
    assertThat(ask("/search", 6).outlier).isEqualTo(Outlier.NONE);
    assertThat(ask("/search", 8).outlier).isEqualTo(Outlier.NONE);
    next.took(1_000_000, 0);
    assertThat(ask("/search", 7).outlier).isEqualTo(Outlier.NONE);
  }

  @Test
  void longQueryMakesAClientSlowThoughItsRequestIsMostlyADownload() {
    IntStream.range(100, 200).forEach(client -> ask("/file", client).took(100_000_000, 1_000_000));
    ask("/file", 7).took(130_000_000, 1_000_000);
    ask("/file", 8).took(130_000_000, 30_000_000);

    assertThat(ask("/file", 7).outlier).isEqualTo(Outlier.NONE);
    assertThat(ask("/file", 8).outlier).isEqualTo(Outlier.SLOW);
  }

  private Blame.Entry ask(String path, int client) {
    now += 100_000;
    return blame.arrive("GET", path, client(client), now);
  }

  private static Client client(int number) {
    return new Client(Address.parse("10.0." + (number >> 8) + "." + (number & 255)), null, false);
  }

  private Template get(String path) {
    return arrive("GET", path);
  }

  private Template arrive(String method, String path) {
    now += 1_000_000;
    return blame.arrive(method, path, client(1), now).template;
  }

  private String word(int kinds) {
    var word = new StringBuilder();
    Integer.toString(random.nextInt(kinds))
        .chars()
        .forEach(c -> word.append((char) (c - '0' + 'a')));
    return word.toString();
  }
}
