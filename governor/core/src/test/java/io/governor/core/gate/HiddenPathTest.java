package io.governor.core.gate;

import static io.governor.core.gate.Sale.ANA;
import static io.governor.core.gate.Sale.cookieIn;
import static io.governor.core.gate.Sale.granted;
import static io.governor.core.gate.Sale.json;
import static io.governor.core.gate.Sale.reason;
import static io.governor.core.http.Refusal.Reason.BAD_PASS;
import static io.governor.core.http.Refusal.Reason.GATE_CLOSED;
import static io.governor.core.http.Refusal.Reason.NOT_FOUND;
import static io.governor.core.http.Refusal.Reason.OVER_RATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Client;
import io.governor.core.conf.ConfFile;
import io.governor.core.http.Outcome;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenPathTest {
  private final Sale sale = new Sale("captcha = off");
  private final Sale wide = new Sale("captcha = off", "/items/{id}/buy", "GET /do?kind=export");

  @Test
  void passIsGoodForItsUsesAndNoMore() {
    sale.reload("captcha = off, hidden-path.uses = 2");
    String path = sale.pass("", ANA);

    assertThat(sale.use("POST", path, ANA)).isNull();
    assertThat(sale.use("POST", path, ANA)).isNull();
    assertThat(sale.use("POST", path, ANA)).isEqualTo(BAD_PASS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/order", "//order;x=1", "/order;governor-pass"})
  void plainPathIsNotFound(String path) {
    assertThat(sale.use("POST", path, ANA)).isEqualTo(NOT_FOUND);
  }

  @Test
  void changingAnyCharacterSpoilsAPassWithoutSpendingIt() {
    String path = sale.pass("", ANA);
    for (int at = path.indexOf('=') + 1; at < path.length(); at++) {
      for (char other : "AB_=%".replace("" + path.charAt(at), "").toCharArray()) {
        String changed = path.substring(0, at) + other + path.substring(at + 1);
        assertThat(sale.use("POST", changed, ANA)).as(changed).isEqualTo(BAD_PASS);
      }
    }

    assertThat(sale.use("POST", path, ANA)).isNull();
  }

  @Test
  void passIsBoundToItsAccountPathAndMethodAndMisuseDoesNotSpendIt() {
    var mira = ANA.signedInAs("mira");
    String path = wide.pass("?path=/items/7/buy", mira);

    assertThat(wide.use("POST", path, ANA.signedInAs("tobin"))).isEqualTo(BAD_PASS);
    assertThat(wide.use("POST", path, ANA)).isEqualTo(BAD_PASS);
    assertThat(wide.use("POST", path.replace("/7/", "/8/"), mira)).isEqualTo(BAD_PASS);
    assertThat(wide.use("GET", path, mira)).isEqualTo(BAD_PASS);
    assertThat(wide.use("HEAD", path, mira)).isEqualTo(BAD_PASS);
    assertThat(wide.use("POST", path, Sale.at("198.51.100.9").signedInAs("Mira"))).isNull();
  }

  @Test
  void passIsBoundToItsGate() {
    String path = sale.pass("", ANA);
    var other = GateRule.read("other", ConfFile.parse("captcha = off"));

    assertThat(reason(sale.check(other, PlainRequest.of("POST", path), ANA))).isEqualTo(BAD_PASS);
  }

  @Test
  void passBoundToACookieFollowsItToAnotherAddress() {
    sale.reload("captcha = off, bind = \"cookie:cart\"");
    var asked = PlainRequest.of("POST", Sale.URL).with("Cookie", "cart=1");
    var order = PlainRequest.of("POST", (String) json(sale.gates.serve(asked, ANA)).get("path"));

    assertThat(reason(sale.check(sale.rule, order.with("Cookie", "cart=2"), ANA)))
        .isEqualTo(BAD_PASS);
    assertThat(reason(sale.check(sale.rule, order.with("Cookie", "cart=1"), Sale.at("::1"))))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({"auto, ", "address, BAD_PASS"})
  void passFollowsItsBrowserToAnotherAddressUnlessItIsBoundToTheAddress(
      String bind, Reason reason) {
    sale.reload("captcha = off, bind = " + bind);
    Outcome issued = sale.ask("POST", "", Sale.at("2001:db8::7"));
    var order = PlainRequest.of("POST", (String) json(issued).get("path"));

    assertThat(reason(sale.check(sale.rule, order, ANA))).isEqualTo(BAD_PASS);
    assertThat(reason(sale.check(sale.rule, order.with("Cookie", cookieIn(issued)), ANA)))
        .isEqualTo(reason);
  }

  @Test
  void cookieCannotBeChangedToNameAnotherHolder() {
    Outcome anas = sale.ask("POST", "", ANA);
    Client other = Sale.at("198.51.100.9");
    String own = cookieIn(sale.ask("POST", "", other));
    String forged = own.replaceFirst("\\w+$", cookieIn(anas).replaceFirst(".*\\.", ""));
    var order = PlainRequest.of("POST", (String) json(anas).get("path"));

    for (String cookie :
        List.of(own, forged, forged + "0", "governor-gate=", "governor-gate=1..")) {
      assertThat(reason(sale.check(sale.rule, order.with("Cookie", cookie), other)))
          .isEqualTo(BAD_PASS);
    }
  }

  @Test
  void stateTellsItsHolderHowLongAPassIsGoodAndDoesNotSpendIt() {
    String path = sale.pass("", ANA);
    String state = "/state?path=" + path;
    sale.time.advance(Duration.ofSeconds(15));

    assertThat(json(sale.ask("GET", state, ANA))).containsEntry("good-for", 45_000);
    assertThat(json(sale.ask("GET", state, Sale.at("::1")))).containsEntry("good-for", 0);
    assertThat(sale.use("POST", path, ANA)).isNull();
    assertThat(json(sale.ask("GET", state, ANA))).containsEntry("good-for", 0);
  }

  @Test
  void passExpiresOnTimeEvenIfAReloadLengthensTheTtl() {
    String first = sale.pass("", ANA);
    String second = sale.pass("", ANA);
    sale.reload("captcha = off, hidden-path.ttl = 1h");

    sale.time.advance(Duration.ofMillis(59_999));
    assertThat(sale.use("POST", first, ANA)).isNull();
    sale.time.advance(Duration.ofMillis(1));
    assertThat(sale.use("POST", second, ANA)).isEqualTo(BAD_PASS);
  }

  @Test
  void useThatIsGivenBackTwiceComesBackOnce() {
    sale.reload("captcha = off, hidden-path.uses = 2");
    String path = sale.pass("", ANA);
    sale.use("POST", path, ANA);
    var spent = new ArrayList<Pass>();
    sale.gates.check(sale.rule, PlainRequest.of("POST", path), ANA, spent::add);
    Pass pass = spent.get(0);
    pass.giveBack();
    pass.giveBack();

    assertThat(sale.use("POST", path, ANA)).isNull();
    assertThat(sale.use("POST", path, ANA)).isEqualTo(BAD_PASS);
  }

  @Test
  void restartWithTheSameSecretDoesNotReviveAPass() {
    String path = sale.pass("", ANA);
    sale.use("POST", path, ANA);
    sale.time.advance(Duration.ofSeconds(1));
    sale.record = new LocalSpentRecord(sale.clock, 64 << 20);
    sale.reload("captcha = off");

    assertThat(sale.use("POST", path, ANA)).isEqualTo(BAD_PASS);
    assertThat(sale.use("POST", sale.pass("", ANA), ANA)).isNull();
  }

  @Test
  void gateIsOpenFromOpensUntilCloses() {
    sale.reload(
        "captcha = off, opens = \"2030-06-18T10:00:10+08:00\", closes = \"2030-06-18 02:00:20Z\"");
    assertThat(Sale.refusal(sale.ask("GET", "", ANA)).retryAfterSeconds()).isEqualTo(10);
    assertThat(json(sale.ask("GET", "/state", ANA))).containsEntry("opens-in", 10_000);

    sale.time.advance(Duration.ofMillis(9_999));
    assertThat(reason(sale.ask("POST", "", ANA))).isEqualTo(GATE_CLOSED);
    sale.time.advance(Duration.ofMillis(1));
    String path = sale.pass("", ANA);
    sale.time.advance(Duration.ofSeconds(10));

    assertThat(reason(sale.ask("POST", "", ANA))).isEqualTo(GATE_CLOSED);
    assertThat(sale.use("POST", path, ANA)).isEqualTo(GATE_CLOSED);
    assertThat(json(sale.ask("GET", "/state", ANA))).containsEntry("closed", true);
  }

  @Test
  void passesAreLimitedWhereNoCaptchaIs() {
    sale.reload("captcha = off, challenges = \"1/s\"");
    sale.pass("", ANA);

    assertThat(reason(sale.ask("POST", "", ANA))).isEqualTo(OVER_RATE);
  }

  @ParameterizedTest
  @CsvSource({
    "?path=/items/%E8%8C%B6+1/buy, POST, /items/%E8%8C%B6%201/buy",
    "?path=/items/%25E8%258C%25B6/buy, POST, /items/%E8%8C%B6/buy",
    "?path=/items/7/buy%3Bjsessionid=1&method=put, PUT, /items/7/buy;jsessionid=1",
    "?path=/items/7/buy/, POST, /items/7/buy/",
    "?path=/do%3Fkind=export, GET, /do?kind=export"
  })
  void hiddenPathIsItsTargetAsAUrl(String query, String method, String plain) {
    String path = wide.pass(query, ANA);

    assertThat(path.replaceFirst(";governor-pass=[\\w-]{56}", "")).isEqualTo(plain);
    assertThat(wide.use(method, path, ANA)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "?path=/other", "?path=//items/7/buy", "?path=items/7/buy", "?path=/do"})
  void targetThatTheGateDoesNotGuardIsABadRequest(String query) {
    assertThat(granted(wide.ask("POST", query, ANA)).status()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/shop/order", "/order"})
  void targetIsNamedWithOrWithoutItsContextPath(String target) {
    var shop = new Sale("captcha = off", "POST /shop/order");
    var request =
        new PlainRequest(
            "POST", "/shop", "/shop" + Sale.URL, "path=" + target, "host", "::1", List.of());

    assertThat(Gates.serves(request)).isTrue();
    assertThat((String) json(shop.gates.serve(request, ANA)).get("path"))
        .startsWith("/shop/order;");
  }

  @ParameterizedTest
  @CsvSource({
    "/order;governor-pass=abc, /order",
    "/order;governor-pass=abc;jsessionid=1, /order;jsessionid=1",
    "/a;governor-pass=abc/b;x=1, /a/b;x=1",
    "/order;x=1, /order;x=1"
  })
  void applicationSeesAllOfThePathButThePass(String sent, String seen) {
    assertThat(HiddenPaths.withoutPass(sent)).isEqualTo(seen);
  }
}
