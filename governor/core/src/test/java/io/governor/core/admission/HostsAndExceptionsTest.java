package io.governor.core.admission;

import static io.governor.core.admission.Site.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.cache.RequestReads;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Reply;
import io.governor.core.policy.Policies;
import io.governor.core.policy.Route;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What confs of nginx often say: rules by host, an exception to a limit, and campaign parameters.
 */
class HostsAndExceptionsTest {
  private final Site site =
      new Site(Recipes.conf("Rules by host, an exception, and campaign links"));

  @ParameterizedTest
  @CsvSource({
    "api.example.com, true",
    "API.Example.com., true",
    "eu.api.example.com, true",
    "www.example.com, false",
    "myapi.example.com, false"
  })
  void routeWithAHostAppliesToThatHostAlone(String host, boolean applies) {
    var request = new PlainRequest("GET", "", "/items", null, host, "192.0.2.1", List.of());

    assertThat(site.send(request).header("RateLimit-Policy").contains("\"api\""))
        .isEqualTo(applies);
  }

  @Test
  void skippedLimitIsNotChargedAndTheBulkheadStays() {
    assertThat(site.statuses(200, get("/hooks/paid"))).containsOnly(200);
    assertThat(site.statuses(200, get("/items"))).contains(429);
    assertThat(site.begin(5, get("/hooks/paid")))
        .map(Site.Visit::status)
        .containsExactly(200, 200, 200, 200, Site.WAITS);
  }

  @Test
  void campaignParametersDoNotSplitAPageAndOthersDo() {
    fill("/sale?page=2&utm_source=mail", "second");
    fill("/sale?gclid=1", "first");

    assertThat(List.of("/sale?utm_medium=ad&page=2", "/sale?page=2", "/sale", "/sale?page=3"))
        .map(target -> site.send(get(target)).body())
        .containsExactly("second", "second", "first", "application");
  }

  @Test
  void gateOfOneHostDoesNotHideThatOfAnother() {
    var policy =
        Policies.of(
            """
            gates { a.captcha = off, b.captcha = off }
            routes = [{ match = "/buy", host = a.test, gate = a }, { match = "/buy", host = b.test, gate = b }]
            """);

    assertThat(policy.routes())
        .map(Route::name)
        .containsExactly("/buy on a.test", "/buy on b.test");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host = "https://a.test"             | host: expected a name
          host = "a.test:8080"                | with no scheme or port
          host = "api.*"                      | host: expected a name
          skip-limits = [b]                   | unknown limit "b"
          limits = [a], skip-limits = [a]     | names a limit that this route also has
          cache.ignore-query = "*_id"         | the beginning of one and then *
          """)
  void mistakeNamesItsLine(String setting, String message) {
    assertThat(
            Policies.mistakeIn(
                "limits.a.rate = \"1/s\"\nroutes += { match = \"/\", " + setting + " }"))
        .startsWith("governor.conf:2: routes[0].")
        .contains(message);
  }

  private void fill(String target, String page) {
    var visit = site.begin(get(target));
    visit
        .admission
        .fill()
        .offer(new Reply(200, List.of(), page.getBytes(UTF_8)), new RequestReads(Set.of(), false));
    visit.end();
  }
}
