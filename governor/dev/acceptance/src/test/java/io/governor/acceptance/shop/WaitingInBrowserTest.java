package io.governor.acceptance.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Browser;
import io.governor.acceptance.Http;
import io.governor.testing.JavaProcess;
import io.governor.testing.Ports;
import io.governor.testing.Project;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.chrome.ChromeDriver;

/** Chromium waits in the shop's line, at a phone's width. */
final class WaitingInBrowserTest {
  @AutoClose private static Browser browser;

  @BeforeAll
  static void start() {
    browser = new Browser();
    browser.resize(360, 740);
  }

  @Test
  void theReadmesSaleHoldsABrowserThatRunsNoScriptsAndThenLetsItIn() {
    var shop = new Http(Ports.free());
    String bench = Project.built("governor/bench/target/bench.jar").toString();
    try (var demo =
        JavaProcess.start(
            "-jar", bench, "sale-demo", "--port=" + shop.port(), "--admin-port=" + Ports.free())) {
      demo.awaitOutput("to join the line");
      emulate("Emulation.setScriptExecutionDisabled", Map.of("value", true));
      browser.open(shop.uri("/?from=a%20friend"));
      browser.awaitText("You are in line");
      browser.screenshot("waiting");
      browser.prefer("dark");
      emulate(
          "Emulation.setUserAgentOverride", Map.of("userAgent", "Test", "acceptLanguage", "zh-CN"));
      browser.driver().navigate().refresh();
      browser.awaitText("您正在排队");
      browser.screenshot("waiting-dark-zh");

      browser.find(".card");
      assertThat(browser.driver().getCurrentUrl()).endsWith("/?from=a%20friend");
      demo.terminate();
    } finally {
      emulate("Emulation.setScriptExecutionDisabled", Map.of("value", false));
      emulate("Emulation.setUserAgentOverride", Map.of("userAgent", ""));
    }
  }

  @Test
  void aBuyerWaitsAtTheGateUntilTheOpeningAndAPageKeepsItsFragment() throws IOException {
    try (var shop = new Sample("governor.conf", Map.of())) {
      shop.start();
      browser.open(shop.http.uri("/items/1"));
      open(shop, 6);
      browser.find("#buy").click();
      browser.awaitText("you then get a place in line");
      browser.until(() -> browser.driver().getCurrentUrl().contains("/orders/"));

      open(shop, 5);
      browser.open(shop.http.uri("/customers/1#orders"));
      browser.awaitText("We open soon");
      browser.until(() -> !browser.text().contains("We open soon"));
      assertThat(browser.driver().getCurrentUrl()).endsWith("/customers/1#orders");
    }
  }

  private static void open(Sample shop, int inSeconds) {
    shop.save("waiting-room.opens = \"" + Instant.now().plusSeconds(inSeconds) + "\"");
    Http.eventually(() -> shop.http.get("/.governor/gates/sale").body().contains("opens-in"));
  }

  private static void emulate(String command, Map<String, Object> parameters) {
    ((ChromeDriver) browser.driver()).executeCdpCommand(command, parameters);
  }
}
