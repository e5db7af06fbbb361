package io.governor.acceptance.gates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.governor.acceptance.Browser;
import io.governor.acceptance.Browser.Engine;
import io.governor.acceptance.Http;
import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each browser in turn visits {@link TillServlet}: on plain HTTP, under a strict
 * Content-Security-Policy, and at a phone's width.
 */
@ParameterizedClass
@MethodSource("io.governor.acceptance.Browser#engines")
abstract class TeaShopVisit {
  private static final String SECRET = "3f9a1c07e2b84d56a0c9e71b5d3f8a24";
  private static final String CONF =
      """
      secret = "%s"
      pages.folder = pages
      clients.trusted-proxies = ["127.0.0.1"]
      gates {
        picture { captcha = image, work = 5000 }
        work { captcha = proof-of-work, work = 100000 }
        free { captcha = off }
        over { closes = "2020-01-01T00:00:00Z" }
        soon { captcha = off, opens = "%s" }
      }
      limits.daily { key = "query:buyer", rate = "1/day" }
      bulkheads.till { max = 1, wait = 0s }
      routes = [
        { match = "/shop/order/picture", gate = picture }
        { match = "/shop/order/work", gate = work }
        { match = "/shop/order/free", gate = free }
        { match = "/shop/order/echo", gate = free }
        { match = "/shop/order/daily", gate = free, limits = [daily] }
        { match = "/shop/order/off", gate = free, switched-off = true }
        { match = "/shop/order/gone", gate = free, switched-off = true, fallback { status = 410, file = "gone.html" } }
        { match = "/shop/order/over", gate = over }
        { match = "/shop/order/soon", gate = soon }
        { match = "/shop/*?till=one", bulkhead = till }
      ]
      """;

  /**
   * Runs ahead of the gate's script. It shows tests what that does, and lets them get in its way.
   */
  private static final String SCRIPT =
      """
      const shop = {timers: [], calls: [], send: (url, options) => send(url, {...options, signal: null})};
      const send = fetch, later = setTimeout;
      window.tap = shop;
      window.fetch = async (url, options) => {
        shop.calls.push(`${options?.method} ${url}`);
        if (sessionStorage.failNext) {
          delete sessionStorage.failNext;
          throw new TypeError('no network');
        }
        const response = await shop.send(url, options);
        shop.token = (await response.clone().json().catch(() => ({}))).token ?? shop.token;
        return response;
      };
      window.setTimeout = (task, millis) => {
        if (millis > 1000) shop.timers.push(task);
        return later(task, millis);
      };
      shop.skipWaits = () => shop.timers.splice(0).forEach(task => task());
      """;

  static Browser browser;
  static Launcher launcher;

  @Parameter Engine engine;

  @BeforeParameterizedClassInvocation
  static void start(Engine engine) {
    browser = new Browser(engine);
    launcher = new Launcher();
    launcher.write("pages/texts.en.properties", "gate.closed = All <b>sold</b> out.");
    launcher.write("gone.html", "<h1>Sold out for today</h1>");
    var shop =
        new Webapp()
            .classes(TillServlet.class)
            .file("shop.js", SCRIPT)
            .file("shop.css", "body { font: 16px sans-serif }");
    launcher.app("/shop", shop).start(CONF.formatted(SECRET, "2999-01-01T00:00:00Z"));
    browser.resize(320, 560);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    try (Browser first = browser;
        Launcher second = launcher) {
      browser = null;
      launcher = null;
    }
  }

  @BeforeEach
  void forgetEarlierTests() {
    orders();
    assumingThat(engine == Engine.CHROMIUM, browser::errors);
  }

  /** Only Chromium's driver shows the console. */
  void assertCleanConsole() {
    assumingThat(engine == Engine.CHROMIUM, () -> assertThat(browser.errors()).isEmpty());
  }

  static void moveOpening(String time) {
    String before = opensIn();
    launcher.save(CONF.formatted(SECRET, time));
    Http.eventually(() -> opensIn().length() != before.length());
  }

  private static String opensIn() {
    return launcher.http().get("/shop/.governor/gates/soon/state").body();
  }

  static String url(String target) {
    return "http://shop.test:" + launcher.http().port() + "/shop" + target;
  }

  static void open(String query) {
    browser.open(url("/form?" + query));
    browser.run("sessionStorage.clear()");
  }

  static void buy() {
    browser.find("[value=large]").click();
  }

  static void setOnButton(String name, String value) {
    browser.run("document.querySelector('[value=large]').setAttribute(...arguments)", name, value);
  }

  /** Read by script, since the form's field names confuse the driver too. */
  static Object state() {
    return browser.run("return document.forms[0].attributes['data-governor-state'].value");
  }

  /** Waits for the text, while the page's timers of over a second run at once. */
  static void hurryUntil(String text) {
    browser.until(
        () -> {
          if (browser.text().contains(text)) {
            return true;
          }
          browser.run("tap.skipWaits()");
          return false;
        });
  }

  /** The test has no eyes, but it has the secret. */
  static String readPicture() throws GeneralSecurityException {
    browser.find(".governor-picture");
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
    mac.update(Base64.getUrlDecoder().decode((String) browser.run("return tap.token")), 0, 24);
    long hidden = ByteBuffer.wrap(mac.doFinal("answer".getBytes(UTF_8))).getLong();
    return Integer.toString(10 + Math.floorMod(hidden, 80));
  }

  /** Has Governor refuse whatever asks for {@code ?till=one}, while the steps run. */
  static void whileTheTillIsTaken(Runnable steps) {
    var holder = launcher.http().begin("GET", "/shop/hold?till=one", "");
    Http.eventually(() -> orders() == 1);
    try {
      steps.run();
    } finally {
      launcher.http().get("/shop/release");
      holder.join();
      Http.eventually(() -> launcher.http().status("/shop/thanks?till=one") == 200);
    }
  }

  /** How many orders the shop has taken since the last call. */
  static int orders() {
    return Integer.parseInt(launcher.http().get("/shop/orders").body());
  }
}
