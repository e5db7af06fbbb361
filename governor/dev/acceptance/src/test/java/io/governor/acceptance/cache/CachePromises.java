package io.governor.acceptance.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.Webapp;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the cache promises, however Governor is deployed. */
abstract class CachePromises {
  static final String CONF =
      """
      clients { trusted-proxies = ["127.0.0.1"], account = "header:X-User" }
      limits.api { key = "header:X-Api-Key", rate = "1000/day" }
      limits.agents { key = "header:User-Agent", rate = "100000/h" }
      bulkheads.one { max = 1, wait = 0s }
      routes = [
        { match = "/cached/limited", limits = [api] }
        { match = "/search", limits = [agents] }
        { match = "/brief/narrow", bulkhead = one }
        { match = "GET /cached/greeting", cache { ttl = 1h, ignore-cookies = true } }
        { match = "GET /cached/crumbs", cache { ttl = 1h, ignore-cookies = true } }
        { match = "GET /cached/campaign", cache { ttl = 1h, ignore-query = "utm_*" } }
        { match = "GET /cached/*", cache { ttl = 1h, ignore-headers = X-Hold } }
        { match = "GET /members/*", cache.ttl = 1h }
        { match = "GET /brief/deleted", cache { ttl = 0s, stale = 1h, ignore-cookies = true, ignore-headers = X-Fail } }
        { match = "GET /brief/*", cache { ttl = 0s, stale = 1h, ignore-headers = X-Fail } }
      ]
      """;

  static Webapp application() {
    return new Webapp()
        .classes(PagesServlet.class, TokenFilter.class)
        .file(
            "page.jsp",
            "<%@ page session='false' contentType='text/html;charset=GBK' pageEncoding='UTF-8' %>${text} 茶")
        .file(
            "campaign.jsp",
            "<%@ page session='false' %>${text} ${param.utm_source}${paramValues.utm_source[0]}"
                + "<%= request.getParameterMap().keySet() %> ${pageContext.request.queryString}"
                + " ${requestScope['jakarta.servlet.forward.query_string']}")
        .file("broken.jsp", "<%@ page session='false' errorPage='/sorry.jsp' %>half ${1 % 0}")
        .file("quiet.jsp", "<%@ page session='false' errorPage='/page.jsp' %>half ${1 % 0}")
        .file(
            "sorry.jsp",
            "<%@ page session='false' isErrorPage='true' %>Sorry <jsp:include page='/page.jsp'/>")
        .file(
            "WEB-INF/web.xml",
            """
            <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
              <security-constraint>
                <web-resource-collection>
                  <web-resource-name>members</web-resource-name><url-pattern>/members/*</url-pattern>
                </web-resource-collection>
                <auth-constraint><role-name>member</role-name></auth-constraint>
              </security-constraint>
              <login-config><auth-method>BASIC</auth-method></login-config>
              <security-role><role-name>member</role-name></security-role>
            </web-app>
            """)
        .members("mira");
  }

  abstract Http http();

  /** How many requests can wait at once. A filter has only its container's threads. */
  abstract int crowd();

  @Test
  void crowdOnAColdPageCausesOneCall() throws IOException {
    var connections = new ArrayList<RawConnection>();
    try {
      for (int i = 0; i < crowd(); i++) {
        connections.add(
            new RawConnection(http().port()).request("GET /cached/cold", "X-Hold: cold"));
      }
      Http.eventually(() -> calls("/cached/cold") > 0);
      http().get("/release?cold");

      for (RawConnection connection : connections) {
        assertThat(connection.readHead().status()).isEqualTo(200);
      }
      assertThat(calls("/cached/cold")).isEqualTo(1);
    } finally {
      for (RawConnection connection : connections) {
        connection.close();
      }
    }
  }

  @Test
  void waitersBehindAPrivatePageGetTheirOwnAndSideBySide() {
    var leader = http().begin("GET", "/cached/private", "", "X-Hold", "leader");
    Http.eventually(() -> calls("/cached/private") == 1);
    var waiters =
        Stream.generate(() -> http().begin("GET", "/cached/private", "", "X-Hold", "waiters"))
            .limit(4)
            .toList();
    http().get("/release?leader");
    Http.eventually(() -> calls("/cached/private") == 5);
    http().get("/release?waiters");

    assertThat(leader.join().body()).isEqualTo("call 1");
    assertThat(waiters)
        .map(CompletableFuture::join)
        .map(HttpResponse::body)
        .containsExactlyInAnyOrder("call 2", "call 3", "call 4", "call 5");
  }

  @Test
  void hitRepeatsTheHeadersAndAnswersHead() {
    http().get("/cached/plain");
    var hit = http().get("/cached/plain");
    var head = http().begin("HEAD", "/cached/plain", "").join();

    assertThat(hit.body()).isEqualTo("call 1");
    assertThat(hit.headers().allValues("Link")).containsExactly("<a>", "<b>");
    assertThat(hit.headers().allValues("Content-Type")).containsExactly("text/plain;charset=UTF-8");
    assertThat(hit.headers().firstValue("Age")).isPresent();
    assertThat(head.headers().allValues("Content-Length")).containsExactly("6");
    assertThat(calls("/cached/plain")).isEqualTo(1);
  }

  @Test
  void headOnAColdPageLeavesNoEmptyPageBehind() {
    http().begin("HEAD", "/cached/head", "").join();

    assertThat(http().get("/cached/head").body()).isEqualTo("call 2");
  }

  @Test
  void forwardedJspIsKeptInItsOwnCharset() {
    assertThat(twice("/cached/forward")).containsExactly("call 1 茶", "call 1 茶");
  }

  @Test
  void conditionalRequestFillsTheCacheAndThenGets304() {
    http().get("/cached/etag", "If-None-Match", "\"v1\"");

    assertThat(http().status("/cached/etag", "If-None-Match", "\"v1\"")).isEqualTo(304);
    assertThat(http().get("/cached/etag").body()).isEqualTo("call 1");
  }

  @Test
  void pageThatTheConnectorCompressesIsKeptPlain() throws IOException {
    for (int i = 0; i < 2; i++) {
      var connection = http().uri("/cached/long").toURL().openConnection();
      connection.setRequestProperty("Accept-Encoding", "gzip");
      try (var body = new GZIPInputStream(connection.getInputStream())) {
        assertThat(new String(body.readAllBytes(), UTF_8)).startsWith("call 1 tea");
      }
    }

    assertThat(http().get("/cached/long").body()).startsWith("call ").hasSize(40_006);
  }

  @Test
  void variantsAndQueriesAreKeptApart() {
    assertThat(twice("/cached/varied", "Accept-Language", "zh")).containsOnly("call 1 in zh");
    assertThat(twice("/cached/varied", "Accept-Language", "en")).containsOnly("call 2 in en");
    assertThat(twice("/cached/varied?2", "Accept-Language", "en")).containsOnly("call 1 in en");
  }

  @ParameterizedTest
  @ValueSource(strings = {"session", "cookie", "private?alone", "no-store", "async", "large"})
  void pageThatMayNotBeKeptPassesThrough(String kind) {
    assertThat(twice("/cached/" + kind))
        .map(body -> body.substring(0, 6))
        .containsExactly("call 1", "call 2");
  }

  @Test
  void streamReachesItsClientAsItIsWrittenAndIsNotKept() throws IOException {
    try (var stream = http().uri("/cached/streamed").toURL().openStream()) {
      assertThat(stream.readNBytes(7)).asString().isEqualTo("call 1 ");
      http().get("/release?streamed");
      assertThat(stream.readAllBytes()).asString().isEqualTo("call 1");
    }

    assertThat(http().get("/cached/streamed").body()).isEqualTo("call 2 call 2");
  }

  @ParameterizedTest
  @CsvSource({"Cookie, a=1", "Authorization, Bearer 1", "X-Api-Key, 1", "X-User, mira"})
  void requestThatNamesItsSenderSharesOnlyAPublicPage(String name, String value) {
    String own = "/cached/own?" + name;

    assertThat(twice(own, name, value)).containsExactly("call 1", "call 2");
    assertThat(twice(own)).containsOnly("call 3");
    assertThat(http().get(own, name, value).body()).isEqualTo("call 4");
    assertThat(twice("/cached/public?" + name, name, value)).containsOnly("call 1");
  }

  @Test
  void pageForASessionIsNotKeptEvenWhereCookiesAreIgnored() {
    String cookie =
        http().get("/cached/session?new").headers().firstValue("Set-Cookie").orElseThrow();

    assertThat(http().get("/cached/greeting", "Cookie", cookie).body())
        .isEqualTo("call 1 for a member");
    assertThat(http().get("/cached/greeting").body()).isEqualTo("call 2");
    assertThat(twice("/cached/greeting", "Cookie", "seen=1")).containsOnly("call 2");
  }

  @Test
  void pageThatReadsCookiesIsKeptOnlyFromARequestWithNone() {
    assertThat(twice("/cached/crumbs?read", "Cookie", "name=ana"))
        .containsExactly("call 1 ana", "call 2 ana");
    assertThat(http().get("/cached/crumbs?read").body()).isEqualTo("call 3");
    assertThat(http().get("/cached/crumbs?read", "Cookie", "name=bo").body()).isEqualTo("call 3");
    assertThat(twice("/cached/crumbs", "Cookie", "name=ana")).containsOnly("call 1");
  }

  @Test
  void ignoredParametersAreHiddenFromTheApplication() {
    assertThat(List.of("utm_source=ana&page=2&%75tm_id=7", "page=2&utm_source=bo"))
        .map(query -> http().get("/cached/campaign?" + query).body())
        .containsOnly("call 1 [page] page=2 page=2");
  }

  @Test
  void pageForAUserWhomOnlyTheApplicationsFilterKnowsIsNotKept() {
    assertThat(twice("/cached/greeting?token", "Cookie", "token=mira"))
        .containsExactly("call 1 for mira", "call 2 for mira");
    assertThat(twice("/cached/greeting?token")).containsOnly("call 3");
  }

  @ParameterizedTest
  @CsvSource({
    "X-Token, ana, bo",
    "Accept, text/html, application/json",
    "X-Forwarded-For, 192.0.2.1, 192.0.2.2"
  })
  void pageThatIsMadeFromAHeaderGoesOnlyToThoseWithItsValue(String name, String one, String other) {
    assertThat(twice("/cached/echo?" + name, name, one)).containsOnly("call 1 " + one);
    assertThat(twice("/cached/echo?" + name, name, other)).containsOnly("call 2 " + other);
    assertThat(twice("/cached/echo?" + name)).containsOnly("call 3 null");
  }

  @Test
  void pageThatIsMadeFromTheLocaleOrTheAddressIsKeptApartByIt() {
    assertThat(twice("/cached/locale", "Accept-Language", "de")).containsOnly("call 1 de");
    assertThat(twice("/cached/locale", "Accept-Language", "en")).containsOnly("call 2 en");
    assertThat(twice("/cached/address", "X-Forwarded-For", "192.0.2.1"))
        .containsOnly("call 1 192.0.2.1");
    assertThat(twice("/cached/address", "X-Forwarded-For", "192.0.2.2"))
        .containsOnly("call 2 192.0.2.2");
  }

  @Test
  void visitorsBehindACdnShareAPageThoughAnotherRouteIsLimitedByTheirBrowser() {
    for (int i = 1; i <= 3; i++) {
      var headers = new ArrayList<String>();
      for (String name :
          List.of(
              "User-Agent",
              "Accept-Language",
              "Referer",
              "Traceparent",
              "CF-Ray",
              "CF-Connecting-IP",
              "X-Forwarded-For")) {
        headers.addAll(List.of(name, "192.0.2." + i));
      }

      assertThat(http().get("/cached/sale", headers.toArray(String[]::new)).body())
          .isEqualTo("call 1");
    }
  }

  @Test
  void pageThatWasBeingMadeDuringAPutIsNotKept() {
    var slow = http().begin("GET", "/cached/raced", "", "X-Hold", "raced");
    Http.eventually(() -> calls("/cached/raced") == 1);
    http().begin("PUT", "/cached/raced", "").join();
    http().get("/release?raced");

    assertThat(slow.join().body()).isEqualTo("call 1");
    Http.eventually(() -> http().get("/cached/raced").body().equals("call 3"));
  }

  @Test
  void pageWithAPathParameterIsNotKept() {
    assertThat(twice("/cached/own;user=mira")).containsExactly("call 1", "call 2");
  }

  @Test
  void hostsAreKeptApart() throws IOException {
    try (var connection = new RawConnection(http().port())) {
      var bodies = new ArrayList<String>();
      for (String host : List.of("a.test", "b.test", "a.test", "b.test")) {
        bodies.add(
            connection
                .write("GET /cached/sized HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                .read()
                .body());
      }

      assertThat(bodies).containsExactly("call 1", "call 2", "call 1", "call 2");
    }
  }

  @Test
  void pathUnderASecurityConstraintIsNeverCachedEvenIfPublic() {
    assertThat(twice("/members/public", "Authorization", "Basic bWlyYTp0ZWE="))
        .containsExactly("call 1", "call 2");
    assertThat(http().status("/members/public")).isEqualTo(401);
  }

  @Test
  void hitCarriesItsOwnRateLimitAndNotTheFirstRequests() {
    List<String> first = http().get("/cached/limited").headers().allValues("RateLimit");
    var hit = http().get("/cached/limited");

    assertThat(hit.body()).isEqualTo("call 1");
    assertThat(first).hasSize(1);
    assertThat(hit.headers().allValues("RateLimit")).hasSize(1).isNotEqualTo(first);
  }

  @Test
  void postDropsThePageAtItsUrl() {
    http().get("/cached/edited");
    http().post("/cached/edited", "");

    Http.eventually(() -> http().get("/cached/edited").body().equals("call 3"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"throw", "error", "status", "forward", "error-page", "quiet-error-page"})
  void stalePageStandsInForAFailureUntilTheApplicationRecovers(String how) {
    String url = "/brief/page?" + how;
    assertThat(http().get(url, "X-Fail", how).body()).doesNotStartWith("call");
    http().get(url);

    Http.eventually(() -> http().get(url, "X-Fail", how).body().equals("call 2") && calls(url) > 2);
    assertThat(http().status(url, "X-Fail", how)).isEqualTo(200);
    assertThat(http().get(url).body()).startsWith("call ").isNotEqualTo("call 2");
  }

  @Test
  void deletedPageIsWithdrawnThoughEveryVisitorHasACookie() {
    String url = "/brief/deleted";
    http().get(url, "Cookie", "_ga=1");
    Http.eventually(() -> http().status(url, "Cookie", "_ga=1", "X-Fail", "gone") == 404);

    assertThat(http().status(url, "Cookie", "_ga=1", "X-Fail", "error")).isEqualTo(502);
  }

  @Test
  void stalePageStandsInForAnOverloadRefusal() {
    http().get("/brief/narrow");
    Http.eventually(() -> http().status("/brief/narrow?probe") == 200);
    var holder = http().begin("GET", "/brief/narrow?other", "", "X-Hold", "narrow");
    Http.eventually(() -> calls("/brief/narrow?other") == 1);

    assertThat(http().get("/brief/narrow").body()).isEqualTo("call 1");
    assertThat(http().status("/brief/narrow?cold")).isEqualTo(503);
    http().get("/release?narrow");
    assertThat(holder.join().statusCode()).isEqualTo(200);
  }

  private List<String> twice(String url, String... headers) {
    return List.of(http().get(url, headers).body(), http().get(url, headers).body());
  }

  private int calls(String url) {
    return Integer.parseInt(http().get("/calls" + url).body());
  }
}
