package io.governor.acceptance.gates;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.RawConnection;
import io.governor.acceptance.Webapp;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gates' protocol, spoken to the launcher by a program. */
class GateProtocolTest {
  private static final String SALE = "/.governor/gates/sale";
  private static final String FREE = "/.governor/gates/free?path=";
  private static final String CONF =
      """
      clients { trusted-proxies = ["127.0.0.1"], account = "header:X-User" }
      gates.sale { captcha = image, work = 1000 }
      gates.free { captcha = off, challenges = "30/h" }
      limits.once { key = "header:X-Try", rate = "1/h" }
      bulkheads.till { max = 1, wait = 0s }
      routes = [
        { match = "POST /order", gate = sale }
        { match = "/items/{id}/buy", gate = free }
        { match = "/members/buy", gate = free }
        { match = "/limited", gate = free, limits = [once] }
        { match = "/till/buy", gate = free }
        { match = "/till/*", bulkhead = till }
      ]
      """;
  private static final String WEB_XML =
      """
      <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
        <security-constraint>
          <web-resource-collection>
            <web-resource-name>members</web-resource-name><url-pattern>/members/buy</url-pattern>
          </web-resource-collection>
          <auth-constraint><role-name>member</role-name></auth-constraint>
        </security-constraint>
        <login-config><auth-method>BASIC</auth-method></login-config>
      </web-app>
      """;

  @AutoClose private static Launcher launcher;
  private static Http http;

  @BeforeAll
  static void start() {
    launcher =
        new Launcher()
            .app("/", Webapp.probe().classes(StampFilter.class).file("WEB-INF/web.xml", WEB_XML))
            .start(CONF);
    http = launcher.http();
  }

  @Test
  void applicationSeesThePlainPathAsAnOrdinaryRequestWithItsBody() throws Exception {
    String path = pathIn(http.post(SALE, solved()));
    var response = http.post(path + "?x=1", "a=1&b=2");

    assertThat(response.headers().allValues("X-Filtered")).containsExactly("/order");
    assertThat(response.body().lines())
        .contains("uri=/order", "url=" + http.uri("/order"), "dispatch=REQUEST", "body=a=1&b=2");
  }

  @Test
  void rightAnswerSentTwentyTimesAtOnceIsAcceptedOnce() throws Exception {
    Map<String, Object> answer = JSON.std.mapFrom(solved());
    String query = "?token=" + answer.get("token") + "&answer=" + answer.get("answer");

    assertThat(atOnce(i -> http.begin("POST", SALE + query, "")))
        .containsOnlyOnce(200)
        .containsOnly(200, 403);
  }

  @Test
  void absentAnswerUsesTheChallengeUp() throws Exception {
    String answer = solved();
    var refused = http.post(SALE, "token=" + JSON.std.mapFrom(answer).get("token"));

    assertThat(refused.statusCode()).isEqualTo(403);
    assertThat(refused.headers().firstValue("Governor-Refusal")).contains("gate");
    assertThat(http.post(SALE, answer).statusCode()).isEqualTo(403);
  }

  @Test
  void twoOpenChallengesAreAnsweredInEitherOrderButNotByAnotherClient() throws Exception {
    String first = solved();
    String second = solved();

    assertThat(http.post(SALE, first, "X-Forwarded-For", "198.51.100.9").statusCode())
        .isEqualTo(403);
    assertThat(http.post(SALE, second).statusCode()).isEqualTo(200);
    assertThat(http.post(SALE, first).statusCode()).isEqualTo(200);
  }

  @Test
  void pictureIsDrawnAndNeverCached() {
    var challenge = http.get(SALE);

    assertThat(challenge.body()).contains("data:image/png;base64,iVBOR");
    assertThat(challenge.headers().allValues("Cache-Control")).containsExactly("no-store");
  }

  @Test
  void bodyThatIsNoAnswerIsABadRequest() {
    assertThat(http.post(SALE, "{\"token\": ").statusCode()).isEqualTo(400);
    assertThat(http.post(SALE, "x".repeat(2000)).statusCode()).isEqualTo(400);
    assertThat(http.post(SALE, "").statusCode()).isEqualTo(403);
    assertThat(http.status("/.governor/gates/other")).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"//shop.test/limited", "/../../x", "/%25zz%00", "limited", "/order"})
  void targetThatTheGateDoesNotGuardIsABadRequest(String target) {
    assertThat(http.post(FREE + target, "").statusCode()).isEqualTo(400);
  }

  @Test
  void hiddenPathUsedTwentyTimesAtOnceReachesTheApplicationOnce() throws Exception {
    String path = pass("/items/7/buy", "mira") + "?tag=race";

    assertThat(atOnce(i -> http.begin("POST", path, "", "X-User", "mira")))
        .containsOnlyOnce(200)
        .containsOnly(200, 403);
    assertThat(http.get("/?count=race").body()).isEqualTo("1");
  }

  @Test
  void misuseNeitherReachesTheApplicationNorSpendsThePath() throws Exception {
    String path = pass("/items/7/buy", "mira");
    String tag = "?tag=misuse";
    String changed = path.substring(0, path.length() - 1) + (path.endsWith("A") ? "B" : "A");

    assertThat(
            List.of(
                http.post(path + tag, "", "X-User", "tobin"),
                http.post(path.replace("/7/", "/8/") + tag, "", "X-User", "mira"),
                http.post(changed + tag, "", "X-User", "mira"),
                http.get(path + tag, "X-User", "mira"),
                http.begin("HEAD", path + tag, "", "X-User", "mira").join()))
        .map(HttpResponse::statusCode)
        .containsOnly(403);
    assertThat(http.get("/?count=misuse").body()).isEqualTo("0");
    assertThat(http.post(path, "", "X-User", "mira").statusCode()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/order",
        "//order;x=1",
        "/%6frder",
        "/a/../order",
        "/order/",
        "/.governor/../order"
      })
  void plainPathIsNotFoundHoweverItIsSpelled(String path) throws IOException {
    try (var connection = new RawConnection(http.port())) {
      assertThat(connection.request("POST " + path).read().status()).isEqualTo(404);
    }
  }

  @Test
  void hiddenPathStaysUnderTheApplicationsSecurityConstraint() throws Exception {
    assertThat(http.post(pass("/members/buy", "ana"), "", "X-User", "ana").statusCode())
        .isEqualTo(401);
  }

  @Test
  void requestThatALimitRefusesKeepsItsPass() throws Exception {
    http.post(pass("/limited", "lee"), "", "X-User", "lee", "X-Try", "1");
    String path = pass("/limited", "lee");

    assertThat(http.post(path, "", "X-User", "lee", "X-Try", "1").statusCode()).isEqualTo(429);
    assertThat(http.post(path, "", "X-User", "lee", "X-Try", "2").statusCode()).isEqualTo(200);
    assertThat(http.post(path, "", "X-User", "lee", "X-Try", "3").statusCode()).isEqualTo(403);
  }

  @Test
  void requestThatABulkheadRefusesKeepsItsPass() throws Exception {
    String path = pass("/till/buy", "bo");
    var holder = http.begin("GET", "/till/count?hold=till", "");
    Http.eventually(() -> http.get("/?count=till").body().equals("1"));

    assertThat(http.post(path, "", "X-User", "bo").statusCode()).isEqualTo(503);
    http.get("/?release=till");
    holder.join();
    Http.eventually(() -> http.post(path, "", "X-User", "bo").statusCode() == 200);
  }

  @Test
  void scriptThatKeepsAskingIsLimitedAndABuyerIsNot() throws Exception {
    IntStream.range(0, 30).forEach(i -> http.post(FREE + "/limited", "", "X-User", "script"));
    var refused = http.post(FREE + "/limited", "", "X-User", "script");

    assertThat(refused.statusCode()).isEqualTo(429);
    assertThat(refused.headers().firstValue("Retry-After")).isPresent();
    assertThat(pass("/limited", "buyer")).startsWith("/limited;");
  }

  /** The body that answers a new proof of work. */
  private static String solved() throws Exception {
    Map<String, Object> challenge =
        JSON.std.mapFrom(http.get(SALE + "?captcha=proof-of-work").body());
    var sha256 = MessageDigest.getInstance("SHA-256");
    int answer =
        IntStream.range(0, (int) challenge.get("max"))
            .filter(
                n ->
                    HexFormat.of()
                        .formatHex(
                            sha256.digest((challenge.get("salt") + "" + n).getBytes(US_ASCII)))
                        .equals(challenge.get("hash")))
            .findFirst()
            .orElseThrow();
    return JSON.std.asString(Map.of("token", challenge.get("token"), "answer", answer));
  }

  private static String pass(String target, String account) throws IOException {
    return pathIn(http.post(FREE + target, "", "X-User", account));
  }

  private static String pathIn(HttpResponse<String> response) throws IOException {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return (String) JSON.std.mapFrom(response.body()).get("path");
  }

  private static List<Integer> atOnce(IntFunction<CompletableFuture<HttpResponse<String>>> send) {
    var sent = IntStream.range(0, 20).mapToObj(send).toList();
    return sent.stream().map(response -> response.join().statusCode()).toList();
  }
}
