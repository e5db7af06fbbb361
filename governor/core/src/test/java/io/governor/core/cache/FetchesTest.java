package io.governor.core.cache;

import static io.governor.core.cache.CachedSite.UNREAD;
import static io.governor.core.cache.CachedSite.bodyOf;
import static io.governor.core.cache.CachedSite.page;
import static io.governor.core.cache.CachedSite.response;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.cache.Lookup.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FetchesTest {
  private final CachedSite site = new CachedSite("ttl = 1s, stale = 1min");

  @Test
  void pageThatWasBeingMadeWhileItsUrlChangedIsNotKeptNorWaitedFor() {
    Fill slow = site.miss();
    site.cache.forgetting(CachedSite.visit(CachedSite.request("PUT", "/items"))).run();
    Fill later = site.miss();
    slow.offer(page("old"), UNREAD);

    assertThat(site.get()).isInstanceOf(Wait.class);
    later.offer(page("new"), UNREAD);
    assertThat(bodyOf(site.get())).isEqualTo("new");
  }

  @Test
  void concurrentMissesWaitForOneFill() {
    Fill leader = site.miss();
    List<Wait> waiters = waiters(3);
    assertThat(waiters).noneMatch(wait -> wait.ready().isDone());

    leader.offer(page("one"), UNREAD);
    assertThat(resume(waiters)).map(CachedSite::bodyOf).containsExactly("one", "one", "one");
    assertThat(site.cache.statistics()).extracting("hits", "misses").containsExactly(3L, 1L);
  }

  @Test
  void behindAResponseThatMayNotBeKeptAllGoOnAtOnceUntilOneMay() {
    Fill leader = site.miss();
    List<Wait> waiters = waiters(3);
    leader.offer(page("mira's", "Set-Cookie: id=1"), UNREAD);

    assertThat(resume(waiters)).hasOnlyElementsOfType(Fill.class);
    site.miss().offer(page("anyone's"), UNREAD);
    assertThat(bodyOf(site.get())).isEqualTo("anyone's");
  }

  @Test
  void personalResponseDoesNotStopAnonymousRequestsFromSharingAFill() {
    site.miss("Cookie: id=1").offer(page("mira's"), UNREAD);
    site.miss();

    assertThat(site.get()).isInstanceOf(Wait.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Accept: */*", "Cookie: _ga=2"})
  void signedInVisitorDoesNotStopOthersFromSharingAFillWhereCookiesAreIgnored(String header) {
    site.reload("ignore-cookies = true");
    site.miss("Cookie: _ga=1; session=1").declineAsPersonal();
    site.miss("X-Token: 1").declineAsPersonal();
    site.miss(header);

    assertThat(site.get(header)).isInstanceOf(Wait.class);
    assertThat(site.get("Cookie: session=2; _ga=3")).isInstanceOf(Fill.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 429, 500, 502})
  void failureDoesNotStopRequestsFromSharingAFill(int status) {
    site.miss().offer(response(status, "broken"), UNREAD);
    site.miss().decline(status, MissCause.NOT_WHOLE);
    site.miss();

    assertThat(site.get()).isInstanceOf(Wait.class);
  }

  @ParameterizedTest
  @CsvSource({"404, false", "410, false", "403, true", "500, true"})
  void visitorWithCookiesWithdrawsOnlyAPageThatIsGone(int status, boolean stays) {
    site.reload("stale = 1h, ignore-cookies = true");
    site.miss().offer(page("old"), UNREAD);
    site.time.advance(Duration.ofSeconds(1));
    site.miss("Cookie: _ga=1").decline(status, MissCause.NOT_WHOLE);

    assertThat(site.miss("Cookie: _ga=2").hasStale()).isEqualTo(stays);
  }

  @Test
  void waiterForAnotherVariantDoesNotGetTheLeaders() {
    Fill leader = site.miss("Accept-Language: zh");
    List<Wait> waiters = waiters(2);
    leader.offer(page("茶", "Vary: Accept-Language"), UNREAD);

    assertThat(resume(waiters)).hasExactlyElementsOfTypes(Fill.class, Wait.class);
  }

  @Test
  void whenLeadersGiveUpAWaiterTakesOverAndNobodyWaitsAThirdTime() {
    Fill first = site.miss();
    List<Wait> waiters = waiters(3);
    first.abandon();
    List<Lookup> next = resume(waiters);
    ((Fill) next.get(0)).abandon();

    assertThat(resume(List.of((Wait) next.get(1), (Wait) next.get(2))))
        .hasOnlyElementsOfType(Fill.class);
  }

  @Test
  void leaderThatHangsHoldsOthersTenSecondsAndItsLateEndLeavesTheNextFlightAlone() {
    Fill hung = site.miss();
    List<Wait> waiters = waiters(1);
    site.time.advance(Duration.ofSeconds(10));

    assertThat(resume(waiters)).hasOnlyElementsOfType(Fill.class);
    hung.abandon();
    assertThat(site.get()).isInstanceOf(Wait.class);
  }

  @Test
  void stalePageServesOthersDuringARefreshAndTheLeaderIfThatFails() {
    site.miss().offer(page("old"), UNREAD);
    site.time.advance(Duration.ofSeconds(1));
    Fill refresh = site.miss();

    assertThat(bodyOf(site.get())).isEqualTo("old");
    assertThat(refresh.fallBack().body()).asString().isEqualTo("old");
    site.miss().offer(response(500, "broken"), UNREAD);
    assertThat(site.miss().fallBack()).isNotNull();
    assertThat(site.miss("Cookie: id=1").fallBack()).isNull();

    site.time.advance(Duration.ofMinutes(1));
    assertThat(site.miss().fallBack()).isNull();
  }

  @Test
  void pageThatTheApplicationWithdrawsIsNoLongerServedStale() {
    site.miss().offer(page("old"), UNREAD);
    site.time.advance(Duration.ofSeconds(1));
    site.miss().offer(response(403, "members only"), UNREAD);

    assertThat(site.miss().hasStale()).isFalse();
  }

  @Test
  void racingThreadsFillEachPageOnce() throws Exception {
    var start = new CyclicBarrier(4);
    Callable<Integer> visitor =
        () -> {
          start.await();
          int fills = 0;
          for (int i = 0; i < 400; i++) {
            if (site.lookUp("GET", "/items?" + i) instanceof Fill fill) {
              fill.offer(page("one"), UNREAD);
              fills++;
            }
          }
          return fills;
        };
    var threads = Executors.newFixedThreadPool(4);
    int fills = 0;
    for (var visited : threads.invokeAll(List.of(visitor, visitor, visitor, visitor))) {
      fills += visited.get();
    }
    threads.shutdown();

    assertThat(fills).isEqualTo(400);
  }

  private List<Wait> waiters(int count) {
    return Stream.generate(() -> (Wait) site.get()).limit(count).toList();
  }

  private static List<Lookup> resume(List<Wait> waiters) {
    assertThat(waiters).allMatch(wait -> wait.ready().isDone());
    return waiters.stream().map(wait -> wait.again().get()).toList();
  }
}
