package io.governor.core.learn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class LaneLearnerTest {
  private final LaneLearner learner = new LaneLearner(0);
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
    for (int i = 0; i < 50_000; i++) {
      get(i % 20 == 0 ? "/order" : "/" + word(Integer.MAX_VALUE));
    }

    assertThat(get("/order")).isSameAs(orders);
    assertThat(orders.hasOwnLane()).isTrue();
    assertThat(learner.templates()).map(Template::match).containsOnly("/*", "GET /*", "GET /order");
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
  void rarePathThatNeedsNoPoolStaysOutOfItsCatchAllsPool() {
    for (int i = 0; i < 100; i++) {
      String page = "/" + word(Integer.MAX_VALUE);
      learner.borrows(get(page), page, "main");
    }
    Template catchAll = get("/health");
    assertThat(learner.poolFor(catchAll, "/health")).isEqualTo("main");

    learner.finish(catchAll, "/health", 1000, /* borrowed= */ false);
    learner.borrows(catchAll, "/page", "main");
    assertThat(learner.poolFor(catchAll, "/health")).isNull();
    assertThat(learner.poolFor(catchAll, "/page")).isEqualTo("main");

    learner.borrows(catchAll, "/health", "main");
    assertThat(learner.poolFor(catchAll, "/health")).isEqualTo("main");
  }

  @Test
  void pathsThatEachRecurAreBoundedAllTheSame() {
    for (int page = 0; page < 5000; page++) {
      String path = "/" + word(30) + "/" + word(1000);
      IntStream.range(0, 20).forEach(i -> get(path));
    }

    assertThat(learner.templates()).hasSizeBetween(100, 2 * 257);
  }

  @Test
  void templateJoinsAPoolAtItsFirstBorrowAndLeavesItWhenItBorrowsNoMore() {
    Template template = get("/report");
    assertThat(template.pool()).isNull();
    template.borrows("main");
    assertThat(template.pool()).isEqualTo("main");

    IntStream.range(0, 200).forEach(i -> template.finish(1_000_000, /* borrowed= */ i == 0));
    assertThat(template.pool()).isNull();
  }

  private Template get(String path) {
    return arrive("GET", path);
  }

  private Template arrive(String method, String path) {
    now += 1_000_000;
    return learner.arrive(method, path, () -> true, now);
  }

  private String word(int kinds) {
    var word = new StringBuilder();
    Integer.toString(random.nextInt(kinds))
        .chars()
        .forEach(c -> word.append((char) (c - '0' + 'a')));
    return word.toString();
  }
}
