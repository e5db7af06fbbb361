package io.governor.core.cache;

import static io.governor.core.cache.CachedSite.UNREAD;
import static io.governor.core.cache.CachedSite.bodyOf;
import static io.governor.core.cache.CachedSite.page;
import static io.governor.core.cache.CachedSite.request;
import static io.governor.core.cache.CachedSite.response;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Address;
import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WhatIsKeptTest {
  private final CachedSite site = new CachedSite("ttl = 10s, stale = 1min");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set-cookie: id=1",
        "Cache-Control: public, PRIVATE",
        "Cache-Control: private=\"A, B\"",
        "Cache-Control: max-age=60,no-store",
        "Cache-Control: no-cache",
        "Cache-Control: max-age=0",
        "Cache-Control: max-age=soon",
        "Cache-Control: max-age=60, s-maxage=0",
        "Expires: 0",
        "Content-Security-Policy: script-src 'nonce-abc'",
        "Expires: Thu, 01 Jan 1970 00:00:00 GMT",
        "Vary: Accept, *"
      })
  void responseThatForbidsItIsNotKept(String header) {
    site.miss().offer(page("one", header), UNREAD);

    assertThat(site.miss().hasStale()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"200, kept", "301, kept", "404, kept", "206,", "302,", "304,", "403,", "500,"})
  void onlySomeStatusesAreKept(int status, String expected) {
    site.miss().offer(response(status, "kept"), UNREAD);

    assertThat(bodyOf(site.get())).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Authorization: Basic YQ==", "Cookie: id=1", "x-user: mira"})
  void personalRequestSharesOnlyWhatIsPublic(String header) {
    site.miss(header).offer(page("mira's"), UNREAD);
    site.miss().offer(page("anyone's"), UNREAD);
    site.miss(header).offer(page("public", "Cache-Control: public"), UNREAD);

    assertThat(bodyOf(site.get(header))).isEqualTo("public");
    assertThat(bodyOf(site.get())).isEqualTo("public");
  }

  @Test
  void certificateOrPathParameterMakesARequestPersonal() {
    site.miss().offer(page("anyone's"), UNREAD);
    ((Fill) site.lookUp("GET", "/items;jsessionid=1")).offer(page("mira's"), UNREAD);
    var certified =
        new CacheRequest(
            request("GET", "/items"), "/items", Address.UNKNOWN, false, 80, true, false, List.of());

    assertThat(bodyOf(site.cache.lookup(site.rule, certified))).isNull();
    assertThat(bodyOf(site.lookUp("GET", "/items;jsessionid=1"))).isNull();
  }

  @Test
  void gatesOwnCookieDoesNotMakeARequestPersonal() {
    site.miss().offer(page("one"), UNREAD);

    assertThat(bodyOf(site.get("Cookie: governor-gate=1.a.b"))).isEqualTo("one");
    assertThat(bodyOf(site.get("Cookie: governor-gate=1.a.b; session=1"))).isNull();
  }

  @Test
  void ignoreCookiesLiftsTheCookieRuleAloneAndOnlyWhileItIsSet() {
    site.reload("ignore-cookies = true");
    site.miss("Cookie: a=1").offer(page("one"), UNREAD);

    assertThat(bodyOf(site.get("Cookie: a=2"))).isEqualTo("one");
    assertThat(bodyOf(site.get("Authorization: x"))).isNull();
    site.reload("ignore-cookies = false");
    assertThat(bodyOf(site.get())).isNull();
  }

  @Test
  void guardedPathsRangesBodiesAndOtherMethodsPassThroughEvenAPublicPage() {
    site.miss().offer(page("one", "Cache-Control: public"), UNREAD);
    var guarded =
        new CacheRequest(
            request("GET", "/items"), "/items", Address.UNKNOWN, false, 80, false, true, List.of());

    assertThat(
            List.of(
                site.cache.lookup(site.rule, guarded),
                site.get("Range: bytes=0-1"),
                site.get("Content-Length: 3"),
                site.lookUp("POST", "/items")))
        .containsOnly(Lookup.PassThrough.INSTANCE);
  }

  @Test
  void schemeHostPortQueryAndForwardedHostAreInTheKey() {
    site.miss("Forwarded: for=192.0.2.1;host=a").offer(page("proxied"), UNREAD);
    site.miss().offer(page("one"), UNREAD);
    PlainRequest items = request("GET", "/items");
    var elsewhere = new PlainRequest("GET", "", "/items", null, "other", "::1", List.of());

    assertThat(
            List.of(
                site.cache.lookup(
                    site.rule,
                    new CacheRequest(
                        items, "/items", Address.UNKNOWN, true, 80, false, false, List.of())),
                site.cache.lookup(
                    site.rule,
                    new CacheRequest(
                        items, "/items", Address.UNKNOWN, false, 81, false, false, List.of())),
                site.cache.lookup(site.rule, CachedSite.visit(elsewhere)),
                site.lookUp("GET", "/items?page=2"),
                site.get("X-Forwarded-Host: b"),
                site.get("Forwarded: for=192.0.2.1;host=b")))
        .hasOnlyElementsOfType(Fill.class);
    assertThat(bodyOf(site.get("Forwarded: for=192.0.2.2;host=a"))).isEqualTo("proxied");
  }

  @Test
  void eachVariantIsKeptApartAndAllAreForgottenTogether() {
    site.miss("Accept-Language: zh").offer(page("茶", "Vary: Accept-Language"), UNREAD);
    site.miss("Accept-Language: en").offer(page("tea", "vary: accept-language"), UNREAD);

    assertThat(bodyOf(site.get("Accept-Language: zh"))).isEqualTo("茶");
    assertThat(bodyOf(site.get("Accept-Language: en"))).isEqualTo("tea");
    assertThat(bodyOf(site.get())).isNull();

    site.cache.forgetting(CachedSite.visit(request("POST", "/items"))).run();
    site.miss("Accept-Language: en").offer(page("coffee", "Vary: Accept-Language"), UNREAD);
    assertThat(bodyOf(site.get("Accept-Language: zh"))).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "X-Other: 1 | 10 | true",
        "Cache-Control: max-age=99999999999999999999 | 10 | true",
        "Cache-Control: max-age=3 | 3 | true",
        "Expires: Tue, 18 Jun 2030 02:00:04 GMT | 4 | true",
        "Cache-Control: s-maxage=5, max-age=1 | 5 | false",
        "Cache-Control: max-age=3, must-revalidate | 3 | false"
      })
  void responseCanShortenItsLifeButNotLengthenIt(String header, int seconds, boolean stale) {
    site.miss().offer(page("one", header), UNREAD);

    site.time.advance(Duration.ofSeconds(seconds).minusNanos(1));
    assertThat(bodyOf(site.get())).isEqualTo("one");
    site.time.advanceNanos(1);
    assertThat(site.miss().hasStale()).isEqualTo(stale);
  }

  @Test
  void hitTellsItsAgeAndLeavesOutTheHeadersOfOneConnection() {
    site.miss()
        .offer(
            page("one", "Age: 5", "Connection: X-Hop", "X-Hop: 1", "Link: a", "Link: b"), UNREAD);
    site.time.advance(Duration.ofMillis(2500));

    assertThat(((Lookup.Hit) site.lookUp("HEAD", "/items")).reply().headers())
        .containsExactly(new Header("Link", "a"), new Header("Link", "b"), new Header("Age", "7"));
  }

  @Test
  void headAndNoStoreRequestsDoNotFill() {
    ((Fill) site.lookUp("HEAD", "/items")).offer(page(""), UNREAD);
    site.miss("Cache-Control: no-store").offer(page("one"), UNREAD);

    assertThat(site.miss().needsWholePage()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "If-None-Match: \"a\", W/\"v1\" | 304",
        "If-None-Match: * | 304",
        "If-None-Match: \"v2\" | 200",
        "If-Modified-Since: Tue, 18 Jun 2030 01:00:00 GMT | 304",
        "If-Modified-Since: Tue, 18 Jun 2030 00:59:59 GMT | 200",
        "If-Modified-Since: yesterday | 200"
      })
  void conditionalRequestIsAnsweredAlikeOnAMissAndAHit(String condition, int status) {
    Reply page = page("one", "ETag: \"v1\"", "Last-Modified: Tue, 18 Jun 2030 01:00:00 GMT");
    Reply instead = site.miss(condition).offer(page, UNREAD);

    assertThat((instead == null ? page : instead).status()).isEqualTo(status);
    assertThat(((Lookup.Hit) site.get(condition)).reply().status()).isEqualTo(status);
    assertThat(bodyOf(site.get())).isEqualTo("one");
  }

  @Test
  void cacheStaysWithinItsBytes() {
    for (int i = 0; i < 500; i++) {
      ((Fill) site.lookUp("GET", "/items?" + i)).offer(page("x".repeat(10_000)), UNREAD);
    }

    assertThat(site.cache.statistics().bytes()).isBetween(900_000L, 1L << 20);
  }

  @Test
  void recordingsShareABoundAndGiveTheirRoomBack() {
    Fill first = site.miss();
    Fill second = (Fill) site.lookUp("GET", "/2");
    assertThat(first.makeRoom(400_000)).isTrue();
    assertThat(second.makeRoom(400_000)).isFalse();
    first.abandon();
    second.decline(200, MissCause.NOT_WHOLE);

    assertThat(site.miss().makeRoom(500_000)).isTrue();
  }
}
