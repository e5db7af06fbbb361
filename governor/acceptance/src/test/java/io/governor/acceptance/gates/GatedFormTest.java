package io.governor.acceptance.gates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Browser;
import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** Real Chromium buys on plain HTTP, under a strict Content-Security-Policy, at a phone's width. */
class GatedFormTest {
  private static final String SECRET = "3f9a1c07e2b84d56a0c9e71b5d3f8a24";
  private static final String CONF =
      """
      secret = "%s"
      pages.folder = pages
      gates {
        picture { captcha = image, work = 5000 }
        work { captcha = proof-of-work, work = 100000 }
        free { captcha = off }
        over { closes = "2020-01-01T00:00:00Z" }
        soon { captcha = off, opens = "%s" }
      }
      pressure = always
      routes = [
        { match = "/shop/order/picture", gate = picture }
        { match = "/shop/order/work", gate = work }
        { match = "/shop/order/free", gate = free }
        { match = "/shop/order/free?busy=yes", under-pressure = refuse }
        { match = "/shop/order/echo", gate = free }
        { match = "/shop/order/gone", gate = free, switched-off = true, fallback { status = 410, file = "gone.html" } }
        { match = "/shop/order/over", gate = over }
        { match = "/shop/order/soon", gate = soon }
      ]
      """;

  @AutoClose private static Browser browser;
  @AutoClose private static Launcher launcher;

  @BeforeAll
  static void start() {
    browser = new Browser();
    browser.resize(320, 560);
    launcher = new Launcher();
    launcher.write("pages/texts.en.properties", "gate.closed = All <b>sold</b> out.");
    launcher.write("gone.html", "<h1>Sold out for today</h1>");
    var shop =
        new Webapp().classes(TillServlet.class).file("shop.css", "body { font: 16px sans-serif }");
    launcher.app("/shop", shop).start(CONF.formatted(SECRET, "2999-01-01T00:00:00Z"));
  }

  @BeforeEach
  void forgetEarlierTests() {
    orders();
    browser.errors();
  }

  @Test
  void buysThroughThePictureByKeyboardAloneAfterOneWrongAnswer() throws Exception {
    open("gate=picture");
    browser.press(Keys.TAB, "for Ana", Keys.ENTER);
    browser.find(".governor-picture");
    assertThat(browser.errors()).isEmpty();
    browser.press("1", Keys.ENTER);
    browser.awaitText("That was wrong");
    browser.press(readPicture());
    browser.screenshot("gate-picture");
    assertThat(browser.run("return document.documentElement.scrollWidth")).isEqualTo(320L);
    browser.press(Keys.ENTER);

    browser.awaitText("Thanks: large teapot for Ana");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void buysThroughAProofOfWorkWhereTheBrowserOffersNoHashAndOnceForTwoClicks() {
    open("gate=work&then=page");
    assertThat(browser.run("return isSecureContext")).isEqualTo(false);
    browser.find("[name=note]").sendKeys("茶");
    browser.run("const buy = document.querySelector('[name=size]'); buy.click(); buy.click()");

    browser.awaitText("Ordered a large teapot 茶 at /shop/order/work");
    assertThat(browser.driver().getCurrentUrl()).endsWith("/shop/order/work");
    assertThat(browser.errors()).isEmpty();
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void visitorWhoCannotUseThePictureGetsThroughInChinese() {
    open("gate=picture&lang=zh-CN");
    buy();
    browser.awaitText("请输入计算结果");
    browser.screenshot("gate-picture-zh");
    browser.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);

    browser.awaitText("Thanks: large teapot");
  }

  @Test
  void countsDownAgainIfTheServerDisagreesAndSellsOnceItOpens() {
    open("gate=soon");
    browser.awaitText("Opens in");
    buy();
    browser.awaitText("Not open yet");
    browser.screenshot("gate-countdown");
    skipTheCountdown();
    buy();
    browser.awaitText("Opens in");

    launcher.save(CONF.formatted(SECRET, "2020-01-01T00:00:00Z"));
    Http.eventually(() -> launcher.http().status("/shop/.governor/gates/soon") == 200);
    skipTheCountdown();
    buy();

    browser.awaitText("Thanks: large teapot");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void closedGateSaysSoInTheSitesOwnWordsAsText() {
    open("gate=over");

    browser.awaitText("All <b>sold</b> out.");
    assertThat(state()).isEqualTo("closed");
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "60000, 2"})
  void triesAgainAfterGovernorsOwnRefusalWithAPassThatIsStillGood(long lateMillis, long passes) {
    open("gate=free");
    // The first try alone has a query for which everything is shed.
    browser.run(
        """
        const send = fetch, now = Date.now, paths = new Set();
        window.fetch = (url, options) => {
          if (!options?.body) return send(url, options);
          const first = paths.size === 0;
          sessionStorage.passes = paths.add(url.pathname).size;
          Date.now = () => now() + arguments[0];
          return send(first ? url + '?busy=yes' : url, options);
        };
        """,
        lateMillis);
    buy();

    browser.awaitText("Thanks: large teapot");
    assertThat(browser.run("return Number(sessionStorage.passes)")).isEqualTo(passes);
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void orderThatTheBrowserItselfSendsAgainIsNotPlacedTwice() {
    open("gate=free");
    // As when a connection that was kept alive breaks before the answer.
    browser.run(
        """
        const once = fetch;
        window.fetch = async (url, options) => {
          if (options?.body) await once(url, options);
          return once(url, options);
        };
        """);
    buy();

    browser.awaitText("We cannot tell whether your request went through");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void showsTheApplicationsOwn503AndDoesNotTryAgain() {
    open("gate=free&then=fail");
    buy();

    browser.awaitText("The till broke");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void siteMayHandleTheResponseItself() {
    open("gate=free&then=page");
    browser.run(
        """
        document.forms[0].addEventListener('governor:response', async event => {
          event.preventDefault();
          document.querySelector('h1').textContent = await event.detail.text();
        });
        """);
    buy();

    browser.awaitText("</h1>Ordered a large teapot");
    assertThat(state()).isEqualTo("open");
  }

  @Test
  void followsARedirectToAnotherSiteFromAMultipartForm() {
    open("gate=free&then=pay&kind=multipart");
    buy();

    browser.awaitText("Thanks");
    assertThat(browser.driver().getCurrentUrl()).startsWith("http://pay.test");
  }

  @Test
  void sendsAGetFormAsItsQuery() {
    open("gate=free&kind=get");
    browser.press(Keys.TAB, "green & black", Keys.ENTER);

    browser.awaitText("Looked up green & black");
  }

  @ParameterizedTest
  @CsvSource({
    "GBK, '', application/x-www-form-urlencoded",
    "GBK, UTF-8, text/plain",
    "UTF-8, unknown Shift_JIS, multipart/form-data"
  })
  void sendsTheBytesThatTheBrowserWould(String pageCharset, String accepted, String type) {
    assertThat(echoed("order/echo", pageCharset, accepted, type))
        .isEqualTo(echoed("echo", pageCharset, accepted, type));
  }

  @Test
  void savesADownloadUnderItsName(@TempDir Path folder) {
    open("gate=free&then=ticket");
    browser
        .driver()
        .executeCdpCommand(
            "Browser.setDownloadBehavior",
            Map.of("behavior", "allowAndName", "downloadPath", folder.toString()));
    browser.run(
        """
        const click = HTMLElement.prototype.click;
        HTMLAnchorElement.prototype.click = function () {
          window.saved = this.download;
          click.call(this);
        };
        """);
    buy();

    browser.until(
        () -> {
          try (var files = Files.list(folder)) {
            byte[] saved = Files.readAllBytes(files.findFirst().orElseThrow());
            return Arrays.equals(saved, new byte[] {'%', 'P', 'D', 'F', -1});
          }
        });
    assertThat(browser.run("return saved")).isEqualTo("票.pdf");
    assertThat(browser.text()).doesNotContain("PDF");
  }

  @Test
  void showsTheRoutesFallback() {
    open("gate=free");
    setOnButton("formaction", "order/gone");
    buy();

    browser.awaitText("Sold out for today");
  }

  @Test
  void buttonThatLeadsPastTheGateNeedsNoPassEvenWhileItIsClosed() {
    open("gate=over");
    setOnButton("formaction", "echo");
    buy();

    browser.awaitText("size%3Dlarge");
  }

  @Test
  void answerGoesToTheFormsTargetAfterAnotherPressIfANewWindowWouldBeBlocked() {
    open("gate=free");
    var driver = browser.driver();
    String first = driver.getWindowHandle();
    browser.run(
        """
        document.forms[0].target = 'receipt';
        Object.defineProperty(navigator, 'userActivation', {value: {isActive: false}});
        """);
    buy();
    browser.awaitText("Press the button again");
    buy();
    browser.until(() -> driver.getWindowHandles().size() == 2);

    driver.switchTo().window("receipt");
    try {
      browser.awaitText("Thanks: large teapot");
    } finally {
      driver.close();
      driver.switchTo().window(first);
    }
    assertThat(browser.find("[name=size]").getDomAttribute("formaction")).isNull();
    assertThat(orders()).isEqualTo(1);
  }

  /** What arrives of a form with awkward text. Only under "order" does the script send it. */
  private static String echoed(String action, String pageCharset, String accepted, String type) {
    open("gate=free&charset=" + pageCharset);
    browser.run(
        """
        const form = document.forms[0], files = new DataTransfer();
        const field = properties => Object.assign(document.createElement('input'), properties);
        files.items.add(new File(['tea'], '茶"表.txt', {type: 'text/plain'}));
        form.replaceChildren(
            field({type: 'hidden', name: '中"', value: '中文 表&=+%41~é😀\\n'}),
            field({type: 'hidden', name: '_charset_'}),
            field({type: 'file', name: 'list', files: files.files}));
        [form.action, form.acceptCharset, form.enctype] = arguments;
        if (arguments[0] === 'echo') form.submit();
        else form.requestSubmit();
        """,
        action, accepted, type);
    browser.awaitText("Got " + type);
    return browser.text();
  }

  /** Read by script, since the form's field names confuse the driver too. */
  private static Object state() {
    return browser.run("return document.forms[0].attributes['data-governor-state'].value");
  }

  private static void setOnButton(String name, String value) {
    browser.run("document.querySelector('[name=size]').setAttribute(...arguments)", name, value);
  }

  /** Opens the form, and notes each challenge that the page is given. */
  private static void open(String query) {
    browser.open("http://shop.test:" + launcher.http().port() + "/shop/form?" + query);
    browser.run(
        """
        const json = Response.prototype.json;
        Response.prototype.json = async function () {
          const fields = await json.call(this);
          window.token = fields.token ?? window.token;
          return fields;
        };
        """);
  }

  private static void skipTheCountdown() {
    browser.run("const now = Date.now; Date.now = () => now() + 1000 * 365 * 86400 * 1000");
    browser.awaitText("Open now");
  }

  private static void buy() {
    browser.find("[name=size]").click();
  }

  /** The test has no eyes, but it has the secret. */
  private static String readPicture() throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
    mac.update(Base64.getUrlDecoder().decode((String) browser.run("return token")), 0, 24);
    long hidden = ByteBuffer.wrap(mac.doFinal("answer".getBytes(UTF_8))).getLong();
    return Integer.toString(10 + Math.floorMod(hidden, 80));
  }

  /** How many orders the shop has taken since the last call. */
  private static int orders() {
    return Integer.parseInt(launcher.http().get("/shop/orders").body());
  }
}
