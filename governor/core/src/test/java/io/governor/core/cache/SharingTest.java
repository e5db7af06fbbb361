package io.governor.core.cache;

import static io.governor.core.cache.CachedSite.UNREAD;
import static io.governor.core.cache.CachedSite.bodyOf;
import static io.governor.core.cache.CachedSite.page;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which requests share a page, and what is said where few do. */
class SharingTest {
  private final CachedSite site = new CachedSite("ttl = 1h");

  @Test
  void unknownHeaderKeepsPagesApartThoughNobodySawItRead() {
    site.miss("X-Api-Key: ana").offer(page("Ana's"), UNREAD);

    assertThat(bodyOf(site.get("X-Api-Key: bo"))).isNull();
    assertThat(bodyOf(site.get())).isNull();
    assertThat(bodyOf(site.get("x-api-key: ana"))).isEqualTo("Ana's");
  }

  @Test
  void requestWithAnUnknownHeaderDoesNotGetTheAnonymousPage() {
    site.miss().offer(page("anyone's"), UNREAD);

    assertThat(bodyOf(site.get("X-Api-Key: ana"))).isNull();
  }

  @Test
  void publicPageIsKeptApartOnlyByWhatWasRead() {
    site.miss("X-Api-Key: ana", "X-Other: 1", "Cookie: a=1")
        .offer(page("Ana's", "Cache-Control: public"), read("x-api-key", "cookie"));

    assertThat(bodyOf(site.get("X-Api-Key: ana", "X-Other: 2"))).isEqualTo("Ana's");
    assertThat(bodyOf(site.get("X-Api-Key: bo", "X-Other: 1"))).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"accept-language", "accept", "user-agent", "cf-ipcountry", "x-real-ip"})
  void ordinaryHeaderKeepsPagesApartOnceItIsRead(String name) {
    site.miss(name + ": a").offer(page("any"), UNREAD);
    assertThat(bodyOf(site.get(name + ": b"))).isEqualTo("any");

    site.time.advance(Duration.ofHours(1));
    site.miss(name + ": a").offer(page("for a"), read(name));
    assertThat(bodyOf(site.get(name + ": b"))).isNull();
    assertThat(bodyOf(site.get(name + ": a"))).isEqualTo("for a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"traceparent", "x-b3-traceid", "x-request-id", "cf-ray", "x-amz-cf-id"})
  void tracingHeaderSplitsNothingAndIsNotRepeated(String name) {
    site.miss(name + ": 1").offer(page("one", name + ": 1"), read(name));

    assertThat(((Lookup.Hit) site.get(name + ": 2")).reply().headers())
        .map(Header::name)
        .containsExactly("Age");
  }

  @Test
  void pagesThatReadDifferentThingsDoNotEvictEachOther() {
    site.miss("X-Key: 1", "Accept: a").offer(page("one"), read("accept"));
    site.miss().offer(page("anyone's"), UNREAD);

    assertThat(bodyOf(site.get("X-Key: 1", "Accept: a"))).isEqualTo("one");
    assertThat(bodyOf(site.get())).isEqualTo("anyone's");
  }

  @Test
  void oneResponseThatReadAHeaderDoesNotSplitItsUrlForGood() {
    site.miss("Referer: a").offer(page("odd"), read("referer"));
    site.time.advance(Duration.ofHours(2));
    site.miss("Referer: b").offer(page("usual"), UNREAD);

    assertThat(bodyOf(site.get("Referer: c"))).isEqualTo("usual");
  }

  @Test
  void addressCountsThoughAValveHasTakenItsHeaderAway() {
    ((Fill) from("192.0.2.1")).offer(page("first's", "Vary: X-Forwarded-For"), UNREAD);

    assertThat(bodyOf(from("192.0.2.2"))).isNull();
    assertThat(bodyOf(from("192.0.2.1"))).isEqualTo("first's");
  }

  @Test
  void pageIsKeptUnderTheHeadersThatItsRequestCameWith() {
    var headers = new ArrayList<>(List.of(new Header("X-Key", "ana")));
    var request = new PlainRequest("GET", "", "/items", null, "localhost", "127.0.0.1", headers);
    var fill = (Fill) site.cache.lookup(site.rule, CachedSite.visit(request));
    headers.clear();
    fill.offer(page("Ana's"), UNREAD);

    assertThat(bodyOf(site.get())).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          X-Edge-Id       | add "x-edge-id" to cache.ignore-headers  | ignore-headers = ["X-Edge-*"]
          User-Agent      | add "user-agent" to cache.ignore-headers | ignore-headers = user-agent
          X-User          | add "x-user" to cache.ignore-headers     | ignore-headers = X-User
          X-Forwarded-For | set cache.ignore-address = true          | ignore-address = true
          """)
  void routeThatIsNotSharedIsToldTheKeyThatCuresIt(String header, String advice, String cure) {
    assertThat(missesOf(30, header)).isEqualTo(30);
    assertThat(obstacles()).singleElement().extracting(MissCause::cure).asString().endsWith(advice);

    site.reload("ttl = 1h, " + cure);
    assertThat(missesOf(30, header)).isEqualTo(1);
    assertThat(obstacles()).isEmpty();
  }

  @Test
  void routeWithCookiesIsToldToIgnoreThemAndThenThatTheyAreRead() {
    assertThat(missesOf(30, "Cookie")).isEqualTo(30);
    assertThat(obstacles()).containsExactly(MissCause.COOKIES);

    site.reload("ttl = 1h, ignore-cookies = true");
    assertThat(missesOf(30, "Cookie")).isEqualTo(30);
    assertThat(obstacles()).containsExactly(MissCause.COOKIES_READ);

    ((Fill) site.get("Cookie: 1")).offer(page("one"), read());
    assertThat(missesOf(30, "Cookie")).isZero();
  }

  @Test
  void routeThatIsMostlySharedIsNotToldOf() {
    for (int i = 0; i < 30; i++) {
      missesOf(1, "Cookie");
      missesOf(2, "Traceparent");
    }

    assertThat(obstacles()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Cookie, set ignore-cookies", "authorization, is a login", "*, the beginning of one"})
  void headerThatCannotBeIgnoredIsAMistake(String name, String message) {
    assertThatThrownBy(() -> site.reload("\nignore-headers = [\"" + name + "\"]"))
        .hasMessageContainingAll("governor.conf:2", message);
  }

  private int missesOf(int requests, String header) {
    int misses = 0;
    for (int i = 0; i < requests; i++) {
      if (site.get(header + ": " + i) instanceof Fill fill) {
        fill.offer(page("one"), read(header.toLowerCase(Locale.ROOT)));
        misses++;
      }
    }
    return misses;
  }

  private List<MissCause> obstacles() {
    return site.cache.missCausesOf(Map.of("/items", site.rule)).getOrDefault("/items", List.of());
  }

  private Lookup from(String address) {
    return site.cache.lookup(
        site.rule, CachedSite.visit(PlainRequest.of("GET", "/items").from(address)));
  }

  private static RequestReads read(String... headers) {
    return new RequestReads(Set.of(headers), false);
  }
}
