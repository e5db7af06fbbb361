package io.governor.core.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.governor.core.http.PlainRequest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTableTest {
  /** Requests are GET unless they start with a method and a colon. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /order          | //order;x=1 /%6frder /a/../order /./order /order?x=1 /order/ /a/..;/order | /%256frder /Order /order%3Bx /orders
          post  /order    | POST:/order POST:/order/               | /order OPTIONS:/order
          GET /search     | /search HEAD:/search                   | POST:/search
          put, Delete /a  | PUT:/a DELETE:/a                       | /a HEAD:/a
          /api/*          | /api /api/ /api/items /api;v=1/items/7 | /apiary /x/api /
          /api/**         | /api /api/items/7                      | /apiary
          /*              | / /a/b                                 |
          /               | / // /?a                               | /a
          /health         | /health                                | /healthz /health/x /x/health /health/../order /order;/health /order?/health
          /items/{id}/buy | /items/7/buy /items/a.b/buy            | /items//buy /items/7/8/buy /items/7
          *.pdf           | /a.pdf /a/b.c.pdf /a.pdf;x /a%2Epdf    | /apdf /a.pdf/b /a.pdfx /a?b.pdf
          /dl/*.tar.gz    | /dl/a.tar.gz /dl/b/a.1.tar.gz          | /a.tar.gz /dl/a.gz /dl
          /j_security_check   | /j_security_check /a/b.c/j_security_check;x | /aj_security_check /j_security_check/a /
          /a/j_security_check | /a/j_security_check /a/b/j_security_check | /b/j_security_check /a
          /a%20b/商品     | /a%20b/%E5%95%86%E5%93%81              | /a+b/%E5%95%86%E5%93%81
          ~ ^/v\\d+/a$    | /v1/a /v22/a/ /v1/./a                  | /v/a /x/v1/a
          ~ .*\\.pdf$     | /a.pdf /a/b.pdf                        | /a.pdfx
          ~ ^/(?!static/) | /a                                     | /static/a
          /r?kind=a b     | /r?kind=a+b /r?x&k%69nd=a%20b /r?kind=c&kind=a+b | /r /r?kind=a /r?xkind=a+b /r?kind=%zz
          /r?a=1&draft    | /r?draft&a=1 /r?a=1&draft=no&a=1       | /r?a=1 /r?draft
          """)
  void matchesAsTheContainerMaps(String match, String hits, String misses) {
    assertThat(hits.split(" ")).allSatisfy(hit -> assertThat(matching(hit, match)).hasSize(1));
    if (misses != null) {
      assertThat(misses.split(" ")).allSatisfy(miss -> assertThat(matching(miss, match)).isEmpty());
    }
  }

  @Test
  void everyMatchingRouteIsFoundInTheOrderOfTheConf() {
    String[] routes = {"/a/b.do?x", "/a/{b}", "*.do", "~ b", "/a/b.do", "/*", "GET /a/*"};
    assertThat(matching("/a/b.do?x=1", routes)).containsExactly(routes);
  }

  @ParameterizedTest
  @CsvSource({
    "order, is not like",
    "api/*, \"API\" is not an HTTP method",
    "GTE /a, \"GTE\" is not an HTTP method",
    "/a /b, is not one path",
    "/a/*/b, * can only close a path",
    "/api*, stand for whole segments",
    "/a/{id}.json, stand for whole segments",
    "/a?, a query is like",
    "~ (, bad regular expression",
    "~, needs a regular expression",
  })
  void matchThatCouldNotMeanWhatItSaysIsRefused(String match, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Match.parse(match))
        .withMessageContaining(reason);
  }

  private static List<String> matching(String target, String... routes) {
    int colon = target.indexOf(':');
    String method = colon < 0 ? "GET" : target.substring(0, colon);
    return new RouteTable<>(Stream.of(routes).toList(), Match::parse)
        .matching(PlainRequest.of(method, target.substring(colon + 1)));
  }
}
