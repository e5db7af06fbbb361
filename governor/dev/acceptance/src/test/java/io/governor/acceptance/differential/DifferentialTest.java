package io.governor.acceptance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.testing.JavaProcess;
import io.governor.testing.Postgres;
import io.governor.testing.Project;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** One application gets the same requests on stock Tomcat and in the launcher with no rules. */
class DifferentialTest {
  /** Each of these is a row under "Differences from Tomcat" in docs/launcher.md. */
  private static final Set<String> INTENDED =
      Set.of("GET /do/status?418", "GET /do/pool-class", "GET /do/request?port-in-host");

  private static final String CONTEXT_XML =
      """
      <Context>
        <Manager pathname="sessions.ser"/>
        <Parameter name="theme" value="red"/>
        <Environment name="greeting" type="java.lang.String" value="hello"/>
        <Resource name="jdbc/shop" type="javax.sql.DataSource" url="%s" username="postgres"
            driverClassName="org.postgresql.Driver" maxTotal="1" defaultAutoCommit="false"
            connectionInitSqls="SET search_path TO shop; COMMIT" defaultQueryTimeout="7"
            connectionProperties="defaultRowFetchSize=9"/>
      </Context>
      """;
  private static final String UPLOAD =
      "--b\r\nContent-Disposition: form-data; name=f; filename=\"cat.png\"\r\n\r\n%s\r\n--b--\r\n"
          .formatted("x".repeat(300_000));
  private static final String GETS =
      """
      /do/request?a=%C3%A9+b /do/request;v=1/./a%20b /do/redirect /do/forward /do/include /do/async
      /do/timeout /do/throw /do/status?404 /do/status?418 /do/cookie /do/large /do/context /do/files
      /do/pool /do/pool?again /do/pool-class /do/pool-unwrapped /do/close-twice /do/pool?after
      / /docs /docs/ /a.css /a.mjs /a.woff2 /a.webmanifest /page.jsp?a=1 /uploads/marks.txt /missing
      /WEB-INF/web.xml /META-INF/context.xml
      """;

  @Test
  void onlyTheIntendedAnswersDifferAlsoAfterARestart() throws IOException {
    try (Postgres postgres = Postgres.create();
        var launcher = new Launcher()) {
      Path war = application(postgres).writeWar(launcher.file("shop.war"));
      launcher.app("/shop", war);
      try (var stock = new StockTomcat(war)) {
        var onStock = new Visitor(stock.http);
        var governed = new Visitor(launcher.http());
        for (int run = 1; run <= 2; run++) {
          JavaProcess tomcat = stock.begin();
          launcher.start("clients.trusted-proxies = [\"127.0.0.1\"]");
          tomcat.awaitOutput("Server startup in");

          Map<String, String> expected = onStock.tour();
          assertSameButForTheIntended(expected, governed.tour());
          assertThat(expected.get("GET /do/session")).endsWith("\n" + run);
          assertThat(expected.get("GET /uploads/marks.txt")).endsWith("\n" + "x".repeat(run));
          assertThat(expected.get("GET /do/pool?again")).endsWith("[shop, false, 7, true, 9]");
          assertThat(launcher.process().output())
              .contains("IllegalStateException: out of biscuits")
              .containsPattern("pool shop +1 ");

          tomcat.terminate();
          assertThat(launcher.process().terminate()).isZero();
        }
      }
    }
  }

  private static void assertSameButForTheIntended(
      Map<String, String> expected, Map<String, String> actual) {
    INTENDED.forEach(
        each -> assertThat(actual.get(each)).as(each).isNotEqualTo(expected.get(each)));
    assertThat(expected.keySet())
        .filteredOn(each -> !INTENDED.contains(each))
        .allSatisfy(each -> assertThat(actual.get(each)).as(each).isEqualTo(expected.get(each)));
  }

  private static Webapp application(Postgres postgres) {
    var app =
        new Webapp()
            .classes(Everything.class)
            .library(Project.locationOf(org.postgresql.Driver.class))
            .file("META-INF/context.xml", CONTEXT_XML.formatted(postgres.url()))
            .file(
                "page.jsp", "<%@ page session='false' %>${param.a + 1} <%= request.getScheme() %>")
            .declaring(
                "<error-page><error-code>404</error-code><location>/do/error</location></error-page>",
                "<error-page><error-code>500</error-code><location>/do/error</location></error-page>");
    List.of("index.html", "docs/index.html", "a.css", "a.mjs", "a.woff2", "a.webmanifest")
        .forEach(name -> app.file(name, "This is " + name));
    return app;
  }

  /** Keeps its session's cookie, and writes each answer down without its times and ids. */
  private static final class Visitor {
    private final Http http;
    private final Map<String, String> answers = new LinkedHashMap<>();
    private String cookie = "none=yet";

    Visitor(Http http) {
      this.http = http;
    }

    Map<String, String> tour() {
      GETS.lines()
          .flatMap(line -> List.of(line.split(" ")).stream())
          .forEach(t -> ask("GET", t, ""));
      ask("GET", "/do/session", "", "Cookie", cookie)
          .headers()
          .firstValue("Set-Cookie")
          .ifPresent(set -> cookie = set.split(";", 2)[0]);
      for (String method : List.of("HEAD", "OPTIONS", "PUT", "DELETE", "TRACE")) {
        ask(method, "/a.css", "");
      }
      ask("GET", "/a.css?part", "", "Range", "bytes=2-5");
      ask("GET", "/a.css?known", "", "If-None-Match", "*");
      ask(
          "GET",
          "/do/request?headers",
          "",
          "X-Twice",
          "1",
          "X-Twice",
          "2",
          "Accept-Language",
          "de");
      ask("POST", "/do/request", "a=%C3%A9", "Content-Type", "application/x-www-form-urlencoded");
      ask("PATCH", "/do/body", "é".repeat(1000));
      ask("POST", "/do/upload", UPLOAD, "Content-Type", "multipart/form-data; boundary=b");
      String[] proxied = {
        "X-Forwarded-For", "203.0.113.9", "X-Forwarded-Proto", "https", "X-Forwarded-Port", "8443"
      };
      for (String target :
          List.of("/do/request", "/do/redirect", "/do/async", "/do/throw", "/docs")) {
        ask("GET", target + "?proxied", "", proxied);
      }
      ask("GET", "/do/request?port-in-host", "", Arrays.copyOf(proxied, 4));
      return Map.copyOf(answers);
    }

    private HttpResponse<String> ask(String method, String target, String body, String... headers) {
      HttpResponse<String> answer = http.begin(method, "/shop" + target, body, headers).join();
      var kept = new TreeMap<>(answer.headers().map());
      kept.keySet().removeAll(Set.of("date", "etag", "last-modified"));
      boolean tomcatsPage = answer.body().startsWith("<!doctype html>") && !target.contains("418");
      if (tomcatsPage) {
        kept.remove("content-length");
      }
      answers.put(
          method + " " + target,
          (answer.statusCode() + " " + kept + "\n" + (tomcatsPage ? "" : answer.body()))
              .replace(String.valueOf(http.port()), "PORT")
              .replaceAll("JSESSIONID=\\w+", "JSESSIONID"));
      return answer;
    }
  }
}
