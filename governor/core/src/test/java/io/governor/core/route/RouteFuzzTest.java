package io.governor.core.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.Fragments;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.RequestPaths;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RouteFuzzTest {
  /** A route, with a plain model of what it matches. */
  record Sample(String method, String path, String query) {
    String text() {
      return method + " " + path + (query.isEmpty() ? "" : "?" + query);
    }

    boolean matches(PlainRequest request) {
      String pattern =
          path.replace(".", "\\.")
              .replace("{v}", "[^/]+")
              .replace("/*\\.", "/.+\\.")
              .replace("/*", "(/.*)?");
      String sent = "&" + request.rawQuery() + "&";
      return (method.isEmpty() || method.equals(request.method()))
          && request.path().matches(pattern)
          && (query.isEmpty()
              || Stream.of(query.split("&"))
                  .allMatch(pair -> sent.contains("&" + pair + (pair.contains("=") ? "&" : "="))));
    }
  }

  @Property(seed = "1", tries = 400)
  void tableAgreesWithTryingEachRoute(
      @ForAll("routes") List<Sample> routes, @ForAll("requests") PlainRequest request) {
    var table = new RouteTable<>(routes, route -> Match.parse(route.text()));
    assertThat(table.matching(request))
        .isEqualTo(routes.stream().filter(route -> route.matches(request)).toList());
  }

  @Property(seed = "2", tries = 200)
  void routeThatCoversAnotherMatchesAllThatItMatches(
      @ForAll("routes") List<Sample> routes, @ForAll("requests") PlainRequest request) {
    var table = new RouteTable<>(routes, route -> Match.parse(route.text()));
    for (Sample narrow : routes.stream().filter(route -> route.matches(request)).toList()) {
      Match match = Match.parse(narrow.text());
      assertThat(table.covering(match))
          .isEqualTo(
              routes.stream().filter(wide -> Match.parse(wide.text()).covers(match)).toList())
          .contains(narrow)
          .allMatch(wide -> wide.matches(request));
    }
  }

  @Property(seed = "3", tries = 1000)
  void anyTextIsAMatchThatReadsBackOrIsRefusedInPlainWords(@ForAll("texts") String text) {
    Match match;
    try {
      match = Match.parse(text);
    } catch (IllegalArgumentException refused) {
      assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
      return;
    }
    assertThat(Match.parse(match.toString()).covers(match)).isTrue();
  }

  @Property(seed = "4", tries = 1000)
  void anyPathComesOutNormalAndUnderTheRoot(@ForAll("texts") String sent) {
    assertThat(RequestPaths.canonical(sent) + "/")
        .startsWith("/")
        .doesNotContain("/./", "/../", "///");
    assertThat(new RouteTable<>(List.of("/*"), Match::parse).matching(PlainRequest.of("GET", sent)))
        .containsExactly("/*");
  }

  @Provide
  Arbitrary<List<Sample>> routes() {
    Arbitrary<String> paths =
        Combinators.combine(
                path(0, "/a", "/b.x", "/{v}"), Arbitraries.of("/a", "/{v}", "/*", "/*.x", "/*.y.x"))
            .as(String::concat);
    return Combinators.combine(
            Arbitraries.of("", "", "GET", "POST"),
            paths,
            Arbitraries.of("", "", "p", "p=1", "q=2&p=1"))
        .as(Sample::new)
        .list()
        .ofMinSize(5)
        .ofMaxSize(25);
  }

  @Provide
  Arbitrary<PlainRequest> requests() {
    return Combinators.combine(
            Arbitraries.of("GET", "POST"),
            path(1, "/a", "/b.x", "/c.y.x"),
            Arbitraries.of("", "?p=1", "?p=2&q=2", "?p=1&p=1&q=2"))
        .as((method, path, query) -> PlainRequest.of(method, path + query));
  }

  @Provide
  Arbitrary<String> texts() {
    return Fragments.joined(
        8, "/", "/", "/", "a", ".", "..", "*", "{", "}", "%", "%2e", "%2F", ";", "?", "&", "=", "~",
        "(", " ", "get ");
  }

  private static Arbitrary<String> path(int fewest, String... segments) {
    return Arbitraries.of(segments)
        .list()
        .ofMinSize(fewest)
        .ofMaxSize(fewest + 2)
        .map(all -> String.join("", all));
  }
}
